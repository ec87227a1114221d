// Answers for a class from several others at once: an individual's membership from all that is stated of it,
// or a link from a conjunction. It writes the derivation that `belief-propagation` evaluates.
#pragma once

#include <optional>
#include <vector>

#include "definitions/class_edges.hpp"
#include "definitions/context.hpp"
#include "definitions/individuals.hpp"
#include "state/goal_sink.hpp"

namespace credence {

class Trees {
 public:
  Trees(GoalSink& search, SearchState& state, Individuals& individuals);

  /// Nothing where the syllogisms, or the worlds, say as much.
  [[nodiscard]] std::optional<Defined> define(AtomId atom);

  /// Whether `define` may answer the atom although no other rule of PLN's concludes it.
  [[nodiscard]] bool may_originate(AtomId atom);
  [[nodiscard]] bool has_rules() const { return !edges_.rules().empty(); }
  /// Makes the atoms that evidence may reach by flowing against a user's rule.
  [[nodiscard]] const std::vector<AtomId>& reached_against_rules();

 private:
  /// A class that the subject is known to be in or out of.
  struct Evidence {
    AtomId term;
    AtomId atom;  ///< that says so; none for a member of a conjunction
    TruthValue value;
  };
  /// A class that the search has reached.
  struct Branch {
    AtomId term;
    std::size_t parent = 0;
    const ClassEdge* edge = nullptr;  ///< to its parent
    std::size_t level = 0;
    double correlation = 1;  ///< with the root, up to its sign
    double doubt = 0;        ///< one over the count of the path
    const Evidence* evidence = nullptr;
    double weight = 1;
    std::vector<std::size_t> children;  ///< those that lead to evidence
  };

  /// The part of the tree that leads to evidence.
  struct Paths {
    std::vector<Branch*> leaves;
    bool has_rule = false;
    bool is_against_rule = false;
  };

  [[nodiscard]] std::vector<Evidence> conjuncts_of(AtomId link) const;
  [[nodiscard]] std::vector<Evidence> facts_beside(const Placement& placement);
  [[nodiscard]] Paths prune();
  bool grow(AtomId root, Type placement, std::span<const Evidence> evidence);
  [[nodiscard]] double redundancy_of(const Evidence& wide, Type placement);
  [[nodiscard]] std::optional<Defined> propagate(AtomId root, Type placement,
                                                 std::span<const Evidence> evidence, bool is_conjunction);
  void write(const Branch& branch, Expression& inputs);
  Input input_for(AtomId atom, bool is_negated = false);

  GoalSink& search_;
  SearchState& state_;
  AtomSpace& space_;
  Individuals& individuals_;
  ClassEdges edges_;
  std::vector<Branch> branches_;  ///< level by level
  std::unordered_map<AtomId, std::size_t> branch_of_;
  std::optional<std::vector<AtomId>> reached_;
};

}  // namespace credence
