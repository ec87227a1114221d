// Cuts a circle of derivations so that no atom without evidence feeds what it rests on.
#pragma once

#include <span>
#include <vector>

#include "credence/rules/valuation.hpp"

namespace credence {

struct LoopOrder {
  struct Follower {
    NodeId id;
    double firmness;  ///< 0 where it is about to become an anchor, and 1 where it is far from that
  };

  /// Atoms that are best known from their own evidence. They may feed each other.
  std::vector<NodeId> anchors;
  /// The rest, best known first. Each rests only on anchors and on those before it.
  std::vector<Follower> followers;
};

/// Working memory with an item for each node of the graph. Threads that cut different loops may share it.
using LoopPlaces = ZeroedArray<std::uint32_t>;

/// Ranks the members of one strong component by the count of their best argument, as Dijkstra's algorithm
/// would, and marks as circular each derivation that runs against the ranking.
[[nodiscard]] LoopOrder cut_loop(DerivationGraph& graph, const AtomSpace& space,
                                 std::span<const NodeId> members, const ValuationSettings& settings,
                                 const LoopPlaces& places);

}  // namespace credence
