// The merge weighs reasons against each other, but a certain rule without exceptions is no matter of weight.
#pragma once

#include "credence/rules/derivation_graph.hpp"

namespace credence {

/// Where the `merged` estimate lies outside what such rules leave open, narrows the node's bounds to that.
void obey_strict_rules(const DerivationGraph& graph, Node& node, double merged);

}  // namespace credence
