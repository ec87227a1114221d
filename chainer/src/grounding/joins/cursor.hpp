// Runs one plan: nested loops over tables and indexes, whose results are added to the head a block at a time.
//
// A loop that turns out to have much work ahead, at whatever depth, deals its rows out in chunks to helper
// cursors on all workers. Those only read. Between batches their results are added, in the order of the
// chunks, so the tables are the same on any number of threads. Only where the database needs no order do the
// workers add them too, each to its own shards of the head's set.
#pragma once

#include <atomic>

#include "grounding/joins/flat_rule.hpp"
#include "grounding/joins/join_plan.hpp"

namespace credence::grounding {

class alignas(64) Cursor {
 public:
  enum class Adding : std::uint8_t {
    OneByOne,   ///< through `Database::conclude`
    AsSet,      ///< in bulk, but for those that are there
    Unchecked,  ///< in bulk, since all are sure to be new
  };

  Cursor(const FlatRule& rule, Database& database, Adding adding);

  void run(const Operation* first);

 private:
  /// What a loop goes through: `count` rows of a table from `first_row`, or as many entries of an index.
  struct Source {
    const Operation* operation;
    const Word* entries;
    std::uint32_t first_row;
    std::uint32_t count;
  };

  /// The results of one chunk, in a helper's buffer.
  struct ChunkResult {
    std::size_t chunk;
    const Cursor* helper;
    std::size_t begin;
    std::size_t end;
    bool is_whole;  ///< if not, the helper gave up, and the lead does the chunk again
  };

  // The loops, in cursor.cpp.
  void proceed(const Operation* operation);
  [[nodiscard]] bool passes(const Operation& operation);
  [[nodiscard]] const Word* key_of(const Operation& operation);
  [[nodiscard]] Source source_of(const Operation& operation);
  void enter(const Operation& operation);
  void take_row(const Operation& operation, const Word* row);
  void scan(const Source& source, Range rows);
  [[nodiscard]] bool goes_on() const { return !is_stopped_ && !has_one_; }
  void find_one(const Operation& operation);
  void test(const Operation& operation);
  void emit();
  void emit_derivation(Word* word);
  void count_steps(std::size_t steps);
  void poll();

  // Where the results go, in cursor_results.cpp.
  [[nodiscard]] std::size_t filled() const { return out_ - results_.data(); }
  void make_room();
  void flush();
  void commit(Word* results, std::size_t words);
  void look_up();
  void scatter();
  [[nodiscard]] bool is_too_deep(const Word* columns);
  void scan_with_help(const Source& source);
  void share(const Source& source, Range rows, std::uint32_t rows_per_chunk);
  void help(const Source& source, Range rows, std::uint32_t rows_per_chunk,
            std::atomic<std::size_t>& next_chunk);

  const FlatRule& rule_;
  Database& database_;
  Adding adding_;
  std::size_t width_;  ///< of a result: its columns, and one by one also its derivation and its row's number
  std::vector<Word> registers_;
  std::vector<Word> key_;
  GrowingArray<Word> results_;
  Word* out_ = nullptr;
  Word* out_end_ = nullptr;
  std::size_t steps_ = 0;
  std::size_t next_poll_;
  std::size_t built_words_ = 0;
  bool may_share_;
  bool is_stopped_ = false;
  bool wants_one_ = false;  ///< within an operation of the kind Once
  bool has_one_ = false;

  // Only a helper uses these.
  bool is_helper_ = false;
  std::size_t kept_ = 0;  ///< the words of `results_` that were looked up, and wait for the lead
  std::size_t held_ = 0;  ///< those, or the words that were scattered
  const RowSet* head_set_ = nullptr;
  std::span<GrowingArray<Word>> by_shard_;
  std::vector<ChunkResult> chunk_results_;
};

}  // namespace credence::grounding
