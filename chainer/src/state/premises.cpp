#include "state/premises.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "credence/atomspace/content_order.hpp"

namespace credence {

std::vector<AtomId> concluded_atoms(const AtomSpace& space, const Premises& premises) {
  std::vector<AtomId> atoms;
  for (const auto& [atom, conclusion] : premises.atoms) {
    if (!space.has_evidence(atom)) atoms.push_back(atom);
  }
  sort_by_content(space, atoms);
  return atoms;
}

void cut_echoes(DerivationGraph& graph, const AtomSpace& space, const Premises& premises) {
  struct Member {
    std::uint64_t loop;
    std::uint32_t round;  ///< the earliest whose conclusions are enough to know it
  };
  std::map<NodeId, Member> members;
  for (const auto& [atom, loop] : premises.loops) {
    const NodeId node = graph.find(atom);
    const auto premise = premises.atoms.find(atom);
    const std::uint32_t unreached = std::numeric_limits<std::uint32_t>::max();
    if (node != NodeId::none)
      members[node] = {loop, space.has_evidence(atom)          ? 0
                             : premise != premises.atoms.end() ? premise->second.round
                                                               : unreached};
  }
  const auto round_of = [&](const Derivation& derivation, const Member& conclusion) {
    std::uint32_t round = 0;
    for_each_premise(derivation, [&](NodeId premise) {
      const auto member = members.find(premise);
      if (member != members.end() && member->second.loop == conclusion.loop)
        round = std::max(round, member->second.round);
    });
    return round;
  };
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (auto& [node, member] : members) {
      for (const Derivation& derivation : graph.derivations(graph[node])) {
        const std::uint32_t round = round_of(derivation, member);
        has_changed = has_changed || round < member.round;
        member.round = std::min(member.round, round);
      }
    }
  }
  for (const auto& [node, member] : members) {
    for (Derivation& derivation : graph.derivations(graph[node])) {
      if (round_of(derivation, member) > member.round) derivation.status = Status::Circular;
    }
  }
}

}  // namespace credence
