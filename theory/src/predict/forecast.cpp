#include "credence/theory/forecast.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace credence::theory {

void keep_strongest(std::vector<Forecast>& forecasts, std::size_t most) {
  const auto cut = forecasts.begin() + static_cast<std::ptrdiff_t>(std::min(most, forecasts.size()));
  std::ranges::partial_sort(forecasts, cut, {},
                            [](const Forecast& one) { return std::pair(-one.strength(), one.target); });
  forecasts.erase(cut, forecasts.end());
}

void keep_main_grounds(std::vector<Ground>& grounds, std::size_t most) {
  const auto cut = grounds.begin() + static_cast<std::ptrdiff_t>(std::min(most, grounds.size()));
  std::ranges::partial_sort(
      grounds, cut, {}, [](const Ground& ground) { return std::pair(-ground.influence(), ground.clause); });
  grounds = {grounds.begin(), cut};
}

void trace(Walker& walker, Ground& ground, Entity target) {
  constexpr float tiny = std::numeric_limits<float>::min();
  const Clause& clause = *ground.clause;
  ground.facts = walker.trace(clause.body, target);
  const Measure all = walker.measure(clause.body, target);
  const float rest = 1 - all.best / all.count;
  ground.stake = ground.log_odds * (1 - clause.gauge.read(all * Measure{0, rest, rest}) /
                                            std::max(clause.gauge.read(all), tiny));
  // A likeness weakens a way, but is not among its facts' strengths.
  float product = 1;
  for (const Edge& fact : ground.facts) product *= fact.strength;
  ground.slope *= all.best / std::max(product, tiny);
}

}  // namespace credence::theory
