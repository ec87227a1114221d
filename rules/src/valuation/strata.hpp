// The order in which nodes can be valued: premises before conclusions, and each loop as one piece.
#pragma once

#include <vector>

#include "credence/rules/derivation_graph.hpp"

namespace credence {

/// Whatever the nodes of one stratum rest on lies in an earlier one, or in the same loop.
struct Stratum {
  std::vector<NodeId> nodes;
  std::vector<std::vector<NodeId>> loops;
};

/// The nodes that have derivations whose status is still `Merged`.
[[nodiscard]] std::vector<Stratum> stratify(const DerivationGraph& graph, const std::function<void()>& poll);

}  // namespace credence
