// The colouring of loops, by Boost.Graph.
#include "network.hpp"

#include <algorithm>
// The adaptor must be declared before the algorithms that use it.
#include <boost/graph/vector_as_graph.hpp>

#include <boost/graph/sequential_vertex_coloring.hpp>
#include <boost/range/iterator_range.hpp>

namespace credence::sampling {
namespace {

/// Boost.Graph takes a vector of ranges as an adjacency list, so the edges are not copied.
auto as_graph(const Lists& neighbours) {
  std::vector<boost::iterator_range<const std::uint32_t*>> graph;
  graph.reserve(neighbours.size());
  for (std::size_t vertex = 0; vertex < neighbours.size(); ++vertex) {
    graph.emplace_back(std::to_address(neighbours[vertex].begin()),
                       std::to_address(neighbours[vertex].end()));
  }
  return graph;
}

Lists list_premises(const DerivationGraph& graph) {
  return Lists::each_of(graph.node_limit(), [&](std::size_t index, const auto& add) {
    const auto reads = [&](NodeId premise) {
      if (premise != NodeId::none) add(static_cast<std::uint32_t>(premise));
    };
    const Node& node = graph[static_cast<NodeId>(index)];
    const auto derivations = derivations_run(graph, node);
    if (derivations.empty()) return;
    reads(node.subject);
    reads(node.base);
    for (const Derivation& derivation : derivations) for_each_premise(derivation, reads);
  });
}

}  // namespace

std::span<const Derivation> derivations_run(const DerivationGraph& graph, const Node& node) {
  if (node.merge == Merge::None || !node.value.known()) return {};
  return graph.merged(node);
}

Network::Network(const DerivationGraph& graph) : premises_(list_premises(graph)), groups_(premises_) {}

void Network::mark_supports(Flags& groups) const {
  for (std::size_t group = group_count(); group-- > 0;) {
    if (groups[group] != 0) for_each_support(group, [&](std::uint32_t support) { groups[support] = 1; });
  }
}

std::vector<std::uint32_t> Network::colours(std::span<const std::uint32_t> order) const {
  std::vector<std::uint32_t> colours(node_count());
  if (order.empty()) return colours;

  std::vector<std::uint32_t> turns(node_count());
  for (std::uint32_t turn = 0; turn < order.size(); ++turn) turns[order[turn]] = turn;
  // A greedy colouring looks only at the neighbours that chose before.
  const Lists earlier(order.size(), [&](const auto& add) {
    for (const std::uint32_t node : order) {
      for (const std::uint32_t premise : premises(node)) {
        if (premise == node || group_of(premise) != group_of(node)) continue;
        add(std::max(turns[node], turns[premise]), std::min(turns[node], turns[premise]));
      }
    }
  });
  std::vector<std::uint32_t> chosen(order.size());
  boost::sequential_vertex_coloring(as_graph(earlier), chosen.data());
  for (std::size_t turn = 0; turn < order.size(); ++turn) colours[order[turn]] = chosen[turn];
  return colours;
}

}  // namespace credence::sampling
