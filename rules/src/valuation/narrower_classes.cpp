// Widest paths, by Dijkstra's algorithm.
#include "valuation/narrower_classes.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <tuple>

#include "credence/rules/feasibility.hpp"
#include "credence/rules/tuning.hpp"

namespace credence {
namespace {

double inclusion_by(const AtomSpace& space, AtomId link) {
  if (!is_conditional(space.type(link)) || space.children(link).size() != 2 || !space.has_evidence(link))
    return 0;
  const TruthValue evidence = space.evidence(link);
  return merging::inclusion(evidence.strength) * merging::inclusion_count(evidence.count);
}

}  // namespace

double NarrowerClasses::inclusion(AtomId narrow, AtomId wide) {
  const double up = degree(narrow, wide);
  return up > 0 ? std::max(0.0, up - degree(wide, narrow)) : 0;
}

double NarrowerClasses::degree(AtomId from, AtomId to) {
  const Superclasses& above = superclasses(from);
  const auto found = std::ranges::lower_bound(above, to, {}, &Superclasses::value_type::first);
  return found != above.end() && found->first == to ? found->second : 0;
}

const NarrowerClasses::Superclasses& NarrowerClasses::superclasses(AtomId atom) {
  const auto [entry, is_new] = superclasses_.try_emplace(atom);
  if (!is_new) return entry->second;
  // Ties go to the nearer class and then by content, so that the order of the index does not show.
  std::map<AtomId, double> met;
  std::priority_queue<std::tuple<double, int, std::uint64_t, AtomId>> open;
  for (open.emplace(1, 0, 0, atom); !open.empty() && met.size() <= merging::most_superclasses;) {
    const auto [reached, nearness, hash, below] = open.top();
    open.pop();
    if (!met.try_emplace(below, reached).second) continue;
    for (const AtomId link : space_.incoming(below, Side::First, Tier::Stated)) {
      if (const double step = inclusion_by(space_, link); step > 0) {
        const AtomId above = space_.children(link)[1];
        open.emplace(std::min(reached, step), nearness - 1, space_.hash(above), above);
      }
    }
  }
  entry->second.assign(met.begin(), met.end());
  return entry->second;
}

}  // namespace credence
