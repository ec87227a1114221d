// What can be decided about a node's derivations before any premise has a value.
#pragma once

#include <unordered_map>

#include "credence/rules/valuation.hpp"

namespace credence {

/// The few asserted nodes that lend only a share of their confidence, with that share; see `admission_of`.
using Admissions = std::unordered_map<NodeId, float>;

/// Puts the derivations in an order fixed by content and removes repeats. Sets aside those that rest on
/// their own conclusion and the last resorts that are not needed, and gives each the admission of its
/// premises as its weight. It touches no other node.
void screen_derivations(DerivationGraph& graph, const AtomSpace& space, NodeId id,
                        const Admissions& admissions);

/// Marks the derivations that only restate other asserted atoms, and returns the node's evidence pooled
/// with theirs. It reads the values of other nodes, which must still be their own evidence.
[[nodiscard]] TruthValue pool_views(DerivationGraph& graph, NodeId id);

}  // namespace credence
