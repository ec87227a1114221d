// Which parts of a graph are worth sweeping.
#pragma once

#include <span>

#include "credence/atomspace/atom_space.hpp"
#include "credence/rules/derivation_graph.hpp"
#include "credence/sampler/sampler.hpp"
#include "network.hpp"

namespace credence::sampling {

/// Whether sampling has anything to say about a node. Evidence that stands alone is only a premise.
[[nodiscard]] inline bool is_conclusion(const Node& node) {
  return node.revised && node.merge != Merge::None && node.value.known();
}

/// One flag for each node: whether it is a source of randomness. Empty if none is.
[[nodiscard]] Flags find_sources(const DerivationGraph& graph, const AtomSpace& space, Dynamics dynamics);

/// The groups that hold a source or rest on one. All others are constants.
[[nodiscard]] Flags find_varying(const Network& network, const Flags& sources);

/// The atoms of `focus`, those that read them, the loops that any of these lie in, and all that they rest on.
[[nodiscard]] Flags find_neighbourhood(const Network& network, const DerivationGraph& graph,
                                       std::span<const AtomId> focus);

}  // namespace credence::sampling
