// Rewrites PLN's clauses for their goals into joins of the grounding engine: supplementary magic sets.
//
// A clause's first join starts from the table of its goals. Before a condition that needs a goal of its own,
// the matches so far are kept in a supplementary table, each row of which makes that goal. Chaining forward
// is the case in which one goal asks for everything, so that each clause is a single join.
//
// Unlike grounding/magic_sets, it rewrites the rest of a clause only once a row gets that far. A base has
// dozens of clauses for each shape of goal, and a small question reaches few of them.
#pragma once

#include <deque>
#include <memory>

#include "grounding/joins/join.hpp"
#include "search/derivations.hpp"
#include "search/known_atoms.hpp"

namespace credence {

class Search;

class ClauseJoins {
 public:
  ClauseJoins(Search& search, GoalTables& goals, KnownAtoms& known);

  /// Sets the clause to work on these goals, now and as more come.
  void apply(const Clause& clause, Goals& goals);
  /// Joins what is new, once. Returns whether there was anything.
  bool run_round();

 private:
  /// The goal that each row of a supplement makes for one condition.
  struct Call {
    logic::Terms slots;
    Fetches* fetches;
    Goals* goals;  ///< null where nothing can be derived
  };

  /// A clause part of the way: the matches of the conditions so far, and the join that goes on from them.
  struct Supplement {
    const Clause* clause;
    Goals* goals;
    const grounding::Table* table;
    logic::Terms columns;
    std::uint32_t variable_count;
    std::vector<const Condition*> rest;

    std::vector<Call> calls;
    std::unique_ptr<grounding::Task> join;
    std::vector<const grounding::Table*> inputs;
    std::uint32_t rows_called = 0;
    std::size_t rows_joined = 0;  ///< in all its inputs
  };

  void rewrite(Supplement& supplement);
  [[nodiscard]] std::optional<Call> call_for(const Clause& clause, const Condition& condition,
                                             const std::vector<bool>& is_bound);
  void add_scan(grounding::JoinRule& rule, const Condition& condition);
  void make_calls(Supplement& supplement);

  Search& search_;
  SearchState& state_;
  const AtomSpace& space_;
  GoalTables& goals_;
  KnownAtoms& known_;
  grounding::Database& database_;
  bool counts_depth_;
  Derivations derivations_;
  std::deque<Supplement> supplements_;
  std::vector<AtomId> registers_;  ///< these two are scratch
  std::vector<AtomId> row_;
};

}  // namespace credence
