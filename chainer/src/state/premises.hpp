// What one round hands to the next: the conclusions of users' rules, as PLN is to read them.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <unordered_set>

#include "credence/atomspace/atom_space.hpp"
#include "credence/rules/derivation_graph.hpp"

namespace credence {

struct RuleConclusion {
  TruthValue value;     ///< it stands in for the atom's own evidence, which it includes
  std::uint32_t round;  ///< that first concluded it
};

/// The atoms that lie on a loop through both a user's rule and PLN, each with a name for its loop.
using SeamLoops = std::unordered_map<AtomId, std::uint64_t>;

struct Premises {
  std::unordered_map<AtomId, RuleConclusion> atoms;
  SeamLoops loops;
  /// Cutting a loop may take away what showed it, so its atoms are remembered.
  std::unordered_set<AtomId> ever_looping;
};

/// Those of the atoms that have no evidence of their own, in content order.
[[nodiscard]] std::vector<AtomId> concluded_atoms(const AtomSpace& space, const Premises& premises);

/// Keeps an atom from being confirmed by its own echo: on a loop, a derivation is circular if it rests on
/// what a later round concluded than its conclusion needs. The graph is sealed.
void cut_echoes(DerivationGraph& graph, const AtomSpace& space, const Premises& premises);

}  // namespace credence
