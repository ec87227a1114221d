// Gives every node of a derivation graph its value. Both chainers end here, which is why they agree.
#pragma once

#include "credence/atomspace/atom_space.hpp"
#include "credence/rules/appraisal.hpp"
#include "credence/rules/derivation_graph.hpp"

namespace credence {

struct ValuationSettings {
  double min_count = 0;  ///< a weaker derivation counts for nothing
  /// Any threads call it, once in some thousand steps. If it throws, the graph has to be sealed and valued
  /// anew.
  std::function<void()> poll = [] {};
};

/// The graph is sealed, and each node has its atom, grade, frame and the atom's own evidence.
/// Decides the status of every derivation, then merges those that count with the evidence.
void value_graph(DerivationGraph& graph, const AtomSpace& space, const ValuationSettings& settings);

/// Turns a valued graph into one that averages all that was found, with no regard for trails or circles.
void average_everything(DerivationGraph& graph);

}  // namespace credence
