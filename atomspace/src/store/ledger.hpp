// The record of who said what. Each atom has a list of statements that readers walk without a lock.
#pragma once

#include <atomic>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "store/arena.hpp"
#include "store/spin_lock.hpp"

namespace credence {

/// Any threads may call any members at once, except that `remove` must not overlap `add`.
class Ledger {
 public:
  /// The head of an atom's list; 0 ends a list.
  using List = std::atomic<std::uint32_t>;

  struct Entry {
    Statement statement;
    std::span<const float> histogram;
  };

  using Entries = boost::container::small_vector<Entry, 2>;

  SourceId add_source(const Source& source);
  [[nodiscard]] const Source& source(SourceId id) const { return state(id).source; }
  /// Those that hold a statement, by name and then carrier.
  [[nodiscard]] std::vector<SourceId> sources() const;
  [[nodiscard]] std::vector<SourceId> sources_named_or_carried_by(std::string_view name) const;

  /// Returns false for a mere repeat, of which only the earlier line is kept.
  bool add(AtomId atom, List& list, const Entry& entry, layout::Block& block);
  /// Adding in two steps, for an atom that probably has no statement yet. A cell that fails to start the list
  /// stays unused. `follows` says that the same source had the last cell, and its second step is yet to come.
  [[nodiscard]] std::uint32_t write_cell(const Statement& statement, layout::Block& block,
                                         bool follows = false);
  [[nodiscard]] bool start_list(AtomId atom, List& list, std::uint32_t cell);
  /// Keeps later causes of its source from taking its number.
  void note_cause(const Statement& statement);
  /// Returns whether any evidence is left in the list.
  bool remove(List& list, const std::function<bool(SourceId)>& is_retracted);
  /// Once all of a source's statements are removed.
  void close(SourceId source);

  [[nodiscard]] Entries entries(const List& list) const;
  /// The statements of a list, each once, in an order that depends on content alone.
  [[nodiscard]] Entries distinct(const List& list) const;
  /// The same as they have aged.
  [[nodiscard]] Entries current(const List& list) const;
  /// Returns the atom of each statement that has a time.
  std::vector<AtomId> age(const std::optional<Ageing>& ageing);
  [[nodiscard]] TruthValue pooled(const List& list) const;
  void visit(SourceId source, const AtomSpace::StatementVisitor& visitor) const;
  [[nodiscard]] std::size_t count(SourceId source) const;
  [[nodiscard]] std::uint32_t last_cause(SourceId source) const { return state(source).last_cause.load(); }
  [[nodiscard]] std::uint64_t removals() const { return removals_.load(); }
  [[nodiscard]] bool has_histograms() const { return has_histograms_.load(); }

 private:
  struct Cell {
    TruthValue value;
    std::atomic<AtomId> atom;  ///< written last; `none` in a cell that is unused or removed
    std::atomic<SourceId> source;
    std::atomic<std::uint32_t> line;
    std::atomic<std::uint32_t> next;

    [[nodiscard]] bool is_of(SourceId owner) const {
      return atom.load(std::memory_order_acquire) != AtomId::none && source == owner;
    }
  };

  struct SourceState {
    Source source;
    std::atomic<std::uint32_t> last_cause = 0;
    SpinLock lock;
    /// Where each run of its cells starts, so that they are found without reading those of other sources.
    std::vector<std::uint32_t> runs;
  };

  [[nodiscard]] SourceState& state(SourceId id) const { return *state_of_[index_of(id)]; }
  /// The starts of the source's runs in order, and then the end of the ledger.
  [[nodiscard]] std::vector<std::uint32_t> run_bounds(SourceId source) const;
  /// Calls `visit(cell)` for the statements of the run at `start`, before `end`.
  template <class Visit>
  void visit_run(SourceId source, std::uint32_t start, std::uint32_t end, const Visit& visit) const;
  [[nodiscard]] bool holds_statements(SourceId source) const;
  [[nodiscard]] Entry entry(std::uint32_t cell) const;
  void drop_undated_copies(Entries& entries) const;

  Column<Cell> cells_;
  Column<std::span<const float>> histograms_{Fill::Sparse};
  Column<std::uint32_t> causes_{Fill::Sparse};
  Column<Time> times_{Fill::Sparse};
  Column<SourceState*> state_of_;
  Arena<float> bins_;
  std::atomic<std::uint32_t> cell_limit_ = 1;
  std::atomic<std::uint64_t> removals_ = 0;
  std::atomic<bool> has_histograms_ = false;
  std::atomic<bool> has_times_ = false;
  std::atomic<Time> aged_to_ = Time::none;  ///< `none` while nothing is aged
  std::atomic<double> half_life_ = 0;

  mutable std::mutex mutex_;
  std::deque<SourceState> source_states_;
  /// By name, carrier and a hash of what else tells sources apart.
  std::map<std::tuple<std::string_view, std::string_view, std::uint64_t>, SourceId> by_name_;
  std::multimap<std::string_view, SourceId> by_carrier_;
};

}  // namespace credence
