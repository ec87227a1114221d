#include "explain/alternatives.hpp"

#include <algorithm>
#include <unordered_set>

#include "grounding/tables/events.hpp"
#include "tuning.hpp"

namespace credence {

std::vector<Conflict> conflicts_of_alternatives(const UserRules& rules) {
  const AtomSpace& space = rules.values().space();
  std::vector<Conflict> conflicts;
  for (const logic::Signature& signature : rules.chosen()) {
    if (rules.network_variable_of(signature) || rules.trust().weighs(signature)) continue;
    const grounding::Table& table = *rules.facts().rows(signature).table;
    std::unordered_set<AtomId> seen;
    for (std::uint32_t row = 0; row < table.size(); ++row) {
      const AtomId atom = grounding::stated_atom(table.row(row)[table.arity()]);
      if (seen.contains(atom)) continue;
      std::vector<AtomId> alternatives = rules.alternatives_of(atom);
      seen.insert(alternatives.begin(), alternatives.end());
      double others = 0;
      for (const AtomId alternative : std::span(alternatives).subspan(1))
        others += space.evidence(alternative).strength;
      if (others + space.evidence(atom).strength > 1 + chainer_tuning::rounding_of_a_sum)
        conflicts.push_back({atom, std::move(alternatives), {0, std::max(0.0, 1 - others)}});
    }
  }
  return conflicts;
}

}  // namespace credence
