// Why an atom has its value, why it has none, and what cannot hold together.
#pragma once

#include <string>
#include <vector>

#include "credence/rules/derivation_graph.hpp"

namespace credence {

/// What one clause of a learned theory does to a prediction.
struct ClausePart {
  NodeId clause;
  double log_odds;  ///< that it adds
  double without;   ///< the strength that the prediction would have without it
};

/// One derivation of an atom, with the chained values of its premises.
struct Reason {
  RuleId rule;
  Status status;
  TruthValue value;              ///< what it says by itself
  double weight = 0;             ///< how much of its lift over the base rate, or of its vote, the merge takes
  double share = 0;              ///< of the merge; the merged derivations of an atom sum to 1
  std::vector<NodeId> premises;  ///< facts and base rates, each once
  std::vector<ClausePart> parts;  ///< only for a learned theory
};

/// The derivations of one node: those that count first, by falling share. Recurse on premises for a tree.
[[nodiscard]] std::vector<Reason> reasons_for(const DerivationGraph& graph, NodeId id);

/// A rule that would conclude the question, and what it lacks.
struct NearMiss {
  RuleId rule;
  AtomId statement = AtomId::none;  ///< the user's rule, if it is one
  std::vector<AtomId> present;      ///< premises that are known
  std::vector<AtomId> missing;      ///< premises that are not; they may hold variables
  std::vector<AtomId> unknown_rates;
};

struct Conflict {
  AtomId atom;                     ///< the statement that lies outside the range
  std::vector<AtomId> statements;  ///< all that cannot hold together, `atom` first
  Interval feasible;               ///< what the others leave for `atom`
};

/// Evidence beside what the rest of the base says of it.
struct Surprise {
  AtomId atom;
  TruthValue evidence;
  TruthValue estimate;
  double probability = 1;  ///< of evidence at least this far from the estimate
  bool exception = false;  ///< so improbable that it stands unrevised
};

struct Audit {
  std::vector<Conflict> conflicts;
  std::vector<Surprise> surprises;  ///< every asserted atom that has an estimate, least probable first
};

}  // namespace credence
