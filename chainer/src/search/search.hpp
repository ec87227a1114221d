// One run of PLN, from its goals to the final values. It hands each new goal to whatever may answer it: the
// clauses, which the grounding engine joins, the definitions and the theories.
#pragma once

#include <optional>
#include <vector>

#include "definitions/definitions.hpp"
#include "search/clause_joins.hpp"
#include "theory/predictions.hpp"

namespace credence {

class Search final : public GoalSink {
 public:
  /// A search is forward if its first goal asks for everything.
  enum class Direction : std::uint8_t { Forward, Backward };

  Search(const Program& program, const ChainSettings& settings, const Premises& premises,
         const RunControl& control, Direction direction);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search() = default;

  [[nodiscard]] SearchState& state() { return state_; }
  [[nodiscard]] bool asks_everything() const { return asks_everything_; }

  /// Seeks the atoms that match, up to that grade. Returns the goal's table, unless the term is a constant.
  const Goals* ask(const logic::Term& term, Grade up_to);
  /// The nodes found so far that may answer what was asked so; `term` has yet to be matched with them.
  [[nodiscard]] std::vector<NodeId> answers(const logic::Term& term, Grade up_to, const Goals* goals) const;
  void want(AtomId atom, Grade up_to) override;
  /// The conclusions that serve as premises, among them all that match these atoms with variables.
  std::vector<AtomId> estimate(const logic::Signature& signature, std::span<const AtomId> goals);
  /// Whether what it has found may depend on what users' rules conclude.
  [[nodiscard]] bool needs_premises() const { return needs_premises_; }

  /// Adds one goal, whose answers may take so many rule applications. No join may be running.
  void request(Goals& goals, std::span<const AtomId> row, std::uint32_t depth);
  /// Seeks every derivation of the node that may count.
  void complete(NodeId id);
  void announce(NodeId id) override;
  /// Looks at the clock and the budget. Returns whether to go on.
  bool poll();

  /// Runs the rules and the definitions until nothing more follows.
  void saturate();
  /// Values what was found. Returns whether that gives more to go on from.
  bool conclude();
  /// Saturates and values by turns, until both rest.
  void finish();

 private:
  void request_atom(AtomId atom, Grade up_to, std::uint32_t depth);
  Goals& goals_for_atoms(Type type, std::size_t arity, Grade up_to);
  void apply_clauses(Goals& goals);
  void open(Goals& goals, std::span<const AtomId> row, std::uint32_t depth);
  void open_stated(const Goals& goals, std::span<const AtomId> row, std::uint32_t depth);
  void open_everything();
  void chain();

  AtomSpace& space_;
  const Program& program_;
  const RunControl& control_;
  std::uint32_t depth_limit_;
  bool asks_everything_ = false;
  bool needs_premises_ = false;
  SearchState state_;
  GoalTables goals_;
  KnownAtoms known_;
  ClauseJoins joins_;
  Definitions definitions_;
  Predictions predictions_;
  std::map<std::tuple<Type, std::size_t, Grade>, Goals*> goals_for_atoms_;
  std::vector<std::pair<AtomId, Grade>> wanted_;  ///< goals that wait for the joins to pause
  std::vector<std::optional<Grade>> announced_;   ///< by node
  std::vector<bool> is_complete_;                 ///< by node
};

}  // namespace credence
