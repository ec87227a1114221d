// Only what bears on some goals. Each goal has a table of answers, and a join that needs a goal waits on its
// table. So no goal is solved twice, and recursive rules end, left-recursive ones too.
#pragma once

#include <boost/container/small_vector.hpp>

#include <deque>
#include <memory_resource>
#include <unordered_map>
#include <vector>

#include "program/footing.hpp"
#include "search/coverage.hpp"
#include "search/pulse.hpp"
#include "search/search.hpp"

namespace credence {

class BackwardSearch final : public Search {
 public:
  /// `in_content_order` makes what a spent budget keeps independent of how the atoms were added.
  BackwardSearch(const Program& program, const ChainSettings& settings, const Premises& premises,
                 const RunControl& control, bool in_content_order);

  TableId ask(const Cell* pattern, const Bindings& bindings, Grade grade);
  /// A node may be listed more than once, and may yet turn out to be unknown.
  [[nodiscard]] std::span<const NodeId> answers(TableId table) const {
    return {tables_[index_of(table)].answers.data(), tables_[index_of(table)].answers.size()};
  }

  void want(AtomId atom, Grade grade) override;
  std::vector<AtomId> estimate(const logic::Signature& signature, std::span<const AtomId> goals) override;
  [[nodiscard]] bool needs_premises() const override { return needs_premises_; }
  void announce(NodeId node) override;

  // The visitor of the join.
  bool tick();
  [[nodiscard]] bool allows(const Bindings& bindings) const {
    return has_footing(space_, *task_.clause, bindings) && task_.clause->allows(space_, bindings);
  }
  bool admits(std::size_t term, AtomId atom);
  bool defers(std::size_t term, const Join<BackwardSearch>& join);
  bool found(const Join<BackwardSearch>& join);

 private:
  struct Table {
    Pattern goal;
    Grade grade;
    std::uint32_t depth;  ///< the rule applications that its answers may take
    bool is_fed = false;  ///< a wide table does all of its deriving, but for what only a question asks
    bool feeds = false;
    boost::container::small_vector<NodeId, 2> answers;
    boost::container::small_vector<std::uint32_t, 2> waiters;
  };

  /// A clause at work for a table.
  struct Task {
    const Clause* clause;
    TableId table;
  };

  /// A join that stopped at a term, to go on with each answer of that term's table.
  struct Waiter {
    Task task;
    TableId source;
    std::uint32_t term;
    std::uint32_t answers_seen;
    bool is_queued;
    VariableSet bound;
    std::size_t saved;  ///< in `saved_`: the values of its variables, then its matched atoms
  };

  struct Listing {
    boost::container::small_vector<TableId, 2> tables;  ///< whose goal the node meets
    bool is_complete = false;                           ///< every derivation of it is sought

    [[nodiscard]] bool has(TableId table) const { return std::ranges::find(tables, table) != tables.end(); }
  };

  void chain() override;
  TableId table_for_goal(Grade grade, std::uint32_t depth);
  void open(TableId id);
  void open_premises(TableId id);
  void share_work(TableId id);
  void open_stated(TableId id, AtomId atom);
  void apply(const Clause& clause, TableId table, const Cell* goal);
  void resume(std::uint32_t id);
  void list(TableId id, NodeId node);
  void add_answer(TableId id, NodeId node);
  void complete(NodeId id);
  Listing& listing(NodeId node);

  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::deque<Table> tables_{1, &arena_};
  std::pmr::unordered_multimap<std::uint64_t, TableId> table_ids_{&arena_};
  std::size_t opened_ = 1;
  std::vector<Waiter> waiters_;
  std::vector<AtomId> saved_;
  std::deque<std::uint32_t> ready_waiters_;
  bool needs_premises_ = false;
  std::pmr::deque<Listing> listings_{&arena_};
  Coverage coverage_{space_};
  Pattern goal_;  ///< scratch
  Task task_{};
  bool in_content_order_;
  Sieve sieve_;
  Join<BackwardSearch> join_;
  AtomSpace::Inserter inserter_;
  InputPool& pool_;
  Pulse pulse_;
};

}  // namespace credence
