// What a KnowledgeBase holds, and the locks that let any threads share it.
#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <vector>

#include "credence/io/export.hpp"
#include "credence/io/reader.hpp"
#include "credence/io/store_file.hpp"
#include "credence/report/guarded_space.hpp"
#include "credence/report/page.hpp"
#include "credence/rules/rulebook.hpp"
#include "credence/session/knowledge_base.hpp"
#include "run.hpp"

namespace credence {

struct FitSettings;

/// Counts changes, for those who wait for the next.
struct ChangeCounter {
  std::mutex mutex;
  std::condition_variable_any advanced;
  std::uint64_t count = 0;
};

/// Locks are taken in the order of their declaration, with the space's `evidence_mutex` after
/// `beliefs_mutex`.
class KnowledgeBase::State {
 public:
  explicit State(const BaseOptions& base_options);

  /// Throws a usage error if one is out of range.
  [[nodiscard]] static ReadOptions read_options_of(const BaseOptions& base_options);

  /// Keeps the evidence still for one run, with the run's assumptions in it, and aged as the run asks.
  class Moment {
   public:
    /// Whether facts that are still rows may stay so. Chaining and listing see to the atoms that they need.
    enum class Rows : bool { Interned, Left };

    Moment(State& state, const Options& options, const RunControl& control, Rows rows = Rows::Interned);
    Moment(const Moment&) = delete;
    Moment& operator=(const Moment&) = delete;
    ~Moment();

    [[nodiscard]] Run& run() { return *run_; }
    [[nodiscard]] std::vector<AtomId> parse(const Questions& questions,
                                            Reader::Values values = Reader::Values::Ignore);
    /// Lets changes in again, unless the run has changed the evidence for itself or has a page to write.
    void release_evidence();
    /// Finishes the run, and writes its page if the options ask for one.
    Answers finish(SweepMemory* memory = nullptr);

   private:
    void drop_assumptions();

    State& state_;
    std::shared_lock<FairSharedMutex> writing_beliefs_;
    std::shared_lock<FairSharedMutex> reading_;
    std::unique_lock<FairSharedMutex> assuming_;
    bool is_aged_ = false;
    std::optional<Run> run_;
    std::optional<Page> page_;
  };

  /// For a text that is told.
  [[nodiscard]] ReadOptions read_options_for(const Origin& origin) const;
  /// For a file or a table.
  [[nodiscard]] ReadOptions read_options_for(const TableMeaning& meaning, const RunControl& control) const;

  /// Keeps the evidence still, with an atom for each fact.
  [[nodiscard]] std::shared_lock<FairSharedMutex> hold_atoms() const;
  /// Calls `read` while the evidence is held in that way, and aged as the options ask. Returns any warnings.
  [[nodiscard]] std::vector<Warning> read_aged(const Options& run_options, const std::function<void()>& read);
  /// Runs `change` alone, then drops all that was compiled or concluded from the evidence before it. Its
  /// report names the atoms that it stated and retracted.
  Loaded change(const std::function<LoadReport()>& change);
  /// The evidence must be held still.
  [[nodiscard]] std::shared_ptr<const Chainer> chainer_for(const std::vector<std::string>& rule_names);

  /// Calls `learn` with what the options say, on their threads, while the evidence stands still.
  using Fit = std::function<void(const FitSettings&, const RunControl&)>;
  [[nodiscard]] std::vector<Warning> fit(const Options& run_options, const RunControl& control,
                                         const Fit& learn);

  /// Calls `use` with the space's beliefs set to the kept conclusions, while nothing else touches them.
  void with_kept_beliefs(Format format, const std::function<void(const ExportOptions&)>& use);

  std::shared_ptr<GuardedSpace> space;

  std::mutex sweep_mutex;
  Options sweep_options;
  std::unique_ptr<SweepMemory> sweep_memory;

  /// Shared by runs, which leave their results in the space, and held alone to export those of one run.
  FairSharedMutex beliefs_mutex;

  // These change only while the evidence is held alone.
  Rulebook rulebook;
  BaseOptions options;
  ReadOptions read_options;
  std::map<std::string, std::vector<AtomId>> own_questions;  ///< by source
  std::unique_ptr<StoreFile> file;
  std::optional<Answers> kept;
  std::vector<Conclusion> loaded_conclusions;
  std::vector<StoredDerivation> loaded_derivations;

  std::mutex reader_mutex;
  Reader reader;

  ChangeCounter changes;

 private:
  // For both, the evidence must be held alone.
  void note_change(const LoadReport& report);
  bool age(const std::optional<Ageing>& ageing);

  std::mutex chainer_mutex_;
  BaseIndex index_{*space};
  std::vector<std::string> chainer_rules_;
  classes::Fits fits_;
  std::set<std::string> mapped_relations_;  ///< by any load so far, or by a stored base
  std::shared_ptr<const Chainer> chainer_;
};

}  // namespace credence
