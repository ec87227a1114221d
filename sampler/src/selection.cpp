// Finds the nodes that can vary, and the neighbourhood of a focus.
#include "selection.hpp"

#include <algorithm>

#include "conditional.hpp"
#include "credence/atomspace/parallel.hpp"

namespace credence::sampling {

std::vector<std::uint8_t> find_sources(const DerivationGraph& graph, const AtomSpace& space,
                                       Dynamics dynamics) {
  constexpr std::size_t grain = 8192;
  std::vector<std::uint8_t> sources(graph.node_limit());
  parallel_each(sources.size() - 1, grain, [&](std::size_t before) {
    const auto node = static_cast<std::uint32_t>(before + 1);
    sources[node] = varies_by_itself(graph, graph[NodeId{node}], space, dynamics);
  });
  if (std::ranges::find(sources, 1) == sources.end()) sources.clear();
  return sources;
}

std::vector<bool> find_varying(const Network& network, std::span<const std::uint8_t> sources) {
  std::vector<bool> varying(network.group_count());
  for (std::size_t group = 0; group < varying.size(); ++group) {
    bool varies = std::ranges::any_of(network.members(group), [&](auto node) { return sources[node] != 0; });
    if (!varies) network.for_each_support(group, [&](auto support) { varies = varies || varying[support]; });
    varying[group] = varies;
  }
  return varying;
}

std::vector<bool> find_neighbourhood(const Network& network, const DerivationGraph& graph,
                                     std::span<const AtomId> focus) {
  std::vector<bool> chosen(network.node_count());
  for (const AtomId atom : focus) chosen[index_of(graph.find(atom))] = true;

  const auto is_chosen = [&](std::uint32_t node) -> bool { return chosen[node]; };
  std::vector<bool> near(network.group_count());
  for (std::uint32_t node = 1; node < network.node_count(); ++node) {
    if (is_chosen(node) || std::ranges::any_of(network.premises(node), is_chosen)) {
      near[network.group_of(node)] = true;
    }
  }
  network.mark_supports(near);
  return near;
}

}  // namespace credence::sampling
