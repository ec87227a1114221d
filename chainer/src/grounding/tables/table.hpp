// The rows of one relation, as a flat array of ids. Its set and its indexes are built when a join first needs
// them, and brought up to date when the next one does.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

#include "grounding/tables/index.hpp"
#include "grounding/tables/row_set.hpp"

namespace credence::grounding {

/// Any threads may read while none changes it.
class Table {
 public:
  static constexpr std::uint32_t no_row = grounding::no_row;

  /// A table whose rows are only added, so that a range of their numbers says which are new. With
  /// `has_events`, a last column that is no part of the key holds each row's event. Unless it `is_numbered`,
  /// `find` gives 0 for every row that is there.
  Table(std::size_t arity, bool has_events, bool is_numbered = true)
      : arity_(arity),
        width_(arity + (has_events ? 1 : 0)),
        is_numbered_(is_numbered),
        set_(arity, is_numbered) {}
  /// A table of stated rows with their events, which is kept in `order`. It has no set, and cannot `find`.
  /// Its rows `may_repeat` where two atoms spell one.
  Table(std::size_t arity, GrowingArray<Word> rows_in_order, RowOrder order, bool may_repeat = false);

  [[nodiscard]] std::size_t arity() const { return arity_; }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] bool has_events() const { return width_ > arity_; }
  [[nodiscard]] bool is_stated() const { return static_cast<bool>(order_); }
  [[nodiscard]] bool is_numbered() const { return is_numbered_; }
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] const Word* row(std::size_t number) const {
    if (has_new_edits_.load(std::memory_order_acquire)) [[unlikely]]
      settle();
    return words_.data() + number * width_;
  }
  /// What it takes with its set and its indexes.
  [[nodiscard]] std::size_t bytes() const;

  // Each of these is up to date, and valid for the life of the table.

  [[nodiscard]] const Index& index(const Columns& columns) const;
  /// Only for a table that has columns and is not stated. A large set is sharded even without `is_sharded`.
  [[nodiscard]] const RowSet& set(bool is_sharded = false) const;

  /// Whether to use an index in place of filtering so many rows. It is once filtering has cost as much as
  /// building the index would, as where thousands of rules each want their own few rows.
  [[nodiscard]] bool is_worth_indexing(const Columns& columns, std::size_t rows) const;
  /// Whether no row is there twice.
  [[nodiscard]] bool is_distinct() const;
  [[nodiscard]] std::uint32_t find(const Word* key) const {
    if (arity_ == 0 || size_ == 0) return size_ > 0 ? 0 : no_row;
    return (in_set_ == size_ ? set_ : set()).find(key);
  }

  /// The key must be new, and lie outside the table.
  void add(const Word* key, Word event);

  // For a table without events.

  /// Adds those of the rows that are new. It overwrites `rows`.
  void add_new(Word* rows, std::size_t count);
  /// The same on all workers, for a table whose set is sharded and not numbered. `by_shard[n]` has the rows
  /// of the set's shard `n % Groups::most_shards`.
  void add_new(std::span<GrowingArray<Word>> by_shard);
  /// Adds rows without looking them up. If they `may_repeat`, a join may find one twice.
  void append(std::span<const std::span<const Word>> parts, bool may_repeat = false);
  /// Room for so many more rows, which nobody reads. It lasts until the next is added.
  [[nodiscard]] std::span<Word> reserve_more(std::size_t rows) { return words_.reserve_more(rows * width_); }
  /// Leaves the table without rows, and unfit for use.
  [[nodiscard]] GrowingArray<Word> release_rows();

  // For a stated table. An edit takes effect in the rows, and in each index, when that is next read. So a
  // question that needs one index pays only for that one.

  void insert(const Word* row) { edit(row, true); }
  void erase(const Word* row) { edit(row, false); }
  [[nodiscard]] std::size_t edit_count() const { return edits_.size() / (width_ + 1); }

 private:
  struct KeptIndex {
    std::optional<Index> index;
    std::size_t edits_seen = 0;
    std::size_t rows_filtered = 0;
  };

  void edit(const Word* row, bool inserts);
  void settle() const;
  /// Returns false if it gave up, since building the index anew costs less.
  bool apply_edits(KeptIndex& kept) const;

  std::size_t arity_;
  std::size_t width_;
  bool is_numbered_;
  bool may_repeat_ = false;
  std::uint32_t size_ = 0;
  mutable GrowingArray<Word> words_;

  mutable std::recursive_mutex mutex_;
  mutable RowSet set_;
  mutable std::uint32_t in_set_ = 0;  ///< the rows that the set has seen
  mutable std::size_t repeats_ = 0;   ///< among those
  mutable std::map<Columns, KeptIndex> indexes_;

  RowOrder order_;
  std::vector<Word> edits_;  ///< each is a row, and then whether it is inserted
  mutable std::size_t settled_edits_ = 0;
  mutable std::atomic<bool> has_new_edits_ = false;
};

}  // namespace credence::grounding
