// How the evidence on an atom meets what the rest of the base says of it.
#pragma once

#include "credence/rules/derivation_graph.hpp"

namespace credence {

/// Lets the evidence stand alone where the node's estimate has nothing to add, or is very unlikely to be
/// right.
void confront_evidence(DerivationGraph& graph, Node& node);

/// Gives the node its value, from its evidence and an estimate of that strength.
void revise_by_estimate(Node& node, double strength);

}  // namespace credence
