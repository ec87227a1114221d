#include "narrower_classes.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "credence/rules/feasibility.hpp"

namespace credence {
namespace {

/// The search goes no further up once it has met this many classes.
constexpr std::size_t enough_superclasses = 256;

bool is_inclusion(const AtomSpace& space, AtomId link) {
  if (!is_conditional(space.type(link)) || space.children(link).size() != 2 || !space.has_evidence(link))
    return false;
  const TruthValue evidence = space.evidence(link);
  return evidence.strength >= 0.9 && evidence.count >= 1;
}

}  // namespace

bool NarrowerClasses::lies_inside(AtomId narrow, AtomId wide) {
  return std::ranges::binary_search(superclasses(narrow), wide) &&
         !std::ranges::binary_search(superclasses(wide), narrow);
}

const std::vector<AtomId>& NarrowerClasses::superclasses(AtomId atom) {
  const auto [entry, is_new] = superclasses_.try_emplace(atom);
  if (!is_new) return entry->second;
  // Whole levels at a time, so that the result does not depend on the order of the index.
  std::set<AtomId> met;
  std::vector<AtomId> level{atom};
  while (!level.empty() && met.size() < enough_superclasses) {
    for (const AtomId below : std::exchange(level, {})) {
      for (const AtomId link : space_.incoming(below, Side::First, Tier::Stated)) {
        if (is_inclusion(space_, link) && met.insert(space_.children(link)[1]).second) {
          level.push_back(space_.children(link)[1]);
        }
      }
    }
  }
  entry->second.assign(met.begin(), met.end());
  return entry->second;
}

}  // namespace credence
