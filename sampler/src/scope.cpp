// Finds the nodes that can vary, and the neighbourhood of a focus.
#include "scope.hpp"

#include <algorithm>

#include "conditional.hpp"
#include "credence/atomspace/parallel.hpp"

namespace credence::sampling {

Flags find_sources(const DerivationGraph& graph, const AtomSpace& space, Dynamics dynamics) {
  constexpr std::size_t grain = 8192;
  Flags sources(graph.node_limit());
  parallel_each(sources.size() - 1, grain, [&](std::size_t before) {
    const auto node = static_cast<std::uint32_t>(before + 1);
    sources[node] = varies_by_itself(graph, graph[NodeId{node}], space, dynamics);
  });
  if (std::ranges::find(sources, 1) == sources.end()) sources.clear();
  return sources;
}

Flags find_varying(const Network& network, const Flags& sources) {
  Flags varying(network.group_count());
  for (std::size_t group = 0; group < varying.size(); ++group) {
    bool varies = std::ranges::any_of(network.members(group), [&](auto node) { return sources[node] != 0; });
    if (!varies)
      network.for_each_support(group, [&](auto support) { varies = varies || varying[support] != 0; });
    varying[group] = varies ? 1 : 0;
  }
  return varying;
}

Flags find_neighbourhood(const Network& network, const DerivationGraph& graph,
                         std::span<const AtomId> focus) {
  std::vector<bool> chosen(network.node_count());
  for (const AtomId atom : focus) chosen[index_of(graph.find(atom))] = true;

  const auto is_chosen = [&](std::uint32_t node) -> bool { return chosen[node]; };
  Flags near(network.group_count());
  for (std::uint32_t node = 1; node < network.node_count(); ++node) {
    if (is_chosen(node) || std::ranges::any_of(network.premises(node), is_chosen)) {
      near[network.group_of(node)] = 1;
    }
  }
  network.mark_supports(near);
  return near;
}

}  // namespace credence::sampling
