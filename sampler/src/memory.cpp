// Signs the content of a graph, so that a part of it can be recognised in the next one.
#include "memory.hpp"

#include <bit>

#include "conditional.hpp"
#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/parallel.hpp"

namespace credence::sampling {
namespace {

/// All that the visit and the fold of a node read. Premises go by content, since their ids may change.
std::uint64_t sign_node(const Node& node, const DerivationGraph& graph, const AtomSpace& space) {
  if (!node.value.known()) return 0;
  const auto name = [&](NodeId premise) {
    return premise == NodeId::none ? 0 : space.hash(graph[premise].atom);
  };
  std::uint64_t hash = mix_numbers(space.hash(node.atom), node.evidence.strength, node.evidence.count,
                                   node.value.strength, node.value.count, node.low, node.high);
  for (const float mass : evidence_shape(node, space)) hash = mix_numbers(hash, mass);

  const auto derivations = derivations_run(graph, node);
  if (derivations.empty()) return hash;
  hash = mix_numbers(hash, node.merge, node.monotonicity, node.estimate_count, node.worth);
  hash = mix_hash(mix_hash(hash, name(node.subject)), name(node.base));
  for (const Derivation& derivation : derivations) {
    hash = mix_numbers(hash, derivation.rule, derivation.weight);
    for (const Input input : derivation.inputs()) {
      hash = mix_numbers(hash, input.kind());
      hash = mix_hash(hash, input.is_node() ? name(input.node()) : std::bit_cast<std::uint32_t>(input));
    }
  }
  return hash;
}

}  // namespace

std::vector<std::uint64_t> sign_nodes(const Network& network, const DerivationGraph& graph,
                                      const AtomSpace& space) {
  constexpr std::size_t grain = 2048;
  std::vector<std::uint64_t> signatures(network.group_count());
  // Sums, because the members of a group come in no fixed order.
  parallel_each(signatures.size(), grain, [&](std::size_t group) {
    for (const std::uint32_t node : network.members(group)) {
      if (node != 0) signatures[group] += sign_node(graph[NodeId{node}], graph, space);
    }
  });
  for (std::size_t group = 0; group < signatures.size(); ++group) {
    std::uint64_t supports = 0;
    network.for_each_support(group, [&](std::uint32_t support) { supports += signatures[support]; });
    signatures[group] = mix_hash(signatures[group], supports) | 1U;  // never `unsigned_outcome`
  }
  std::vector<std::uint64_t> by_node(network.node_count());
  for (std::uint32_t node = 0; node < by_node.size(); ++node)
    by_node[node] = signatures[network.group_of(node)];
  return by_node;
}

}  // namespace credence::sampling
