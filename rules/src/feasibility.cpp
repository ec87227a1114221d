#include "credence/rules/feasibility.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace credence {
namespace {

/// People round what they type, even when they are certain of it.
constexpr double rounding = 1e-3;

double ratio(double part, double whole) { return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 1; }

/// The mean once 1/2 is added to both parameters.
double smoothed(TruthValue value) {
  return value.count == certain ? value.strength : (value.strength * value.count + 0.5) / (value.count + 1);
}

double relative_variance(TruthValue rate) {
  return rate.count == certain ? 0 : (1 - smoothed(rate)) / (smoothed(rate) * (rate.count + 2));
}

Interval point(TruthValue value) { return {value.strength, value.strength}; }

bool are_apart(Interval first, Interval second) {
  return first.low > second.high + rounding || second.low > first.high + rounding;
}

/// Asserted strengths that cannot all be exact.
struct Breach {
  TruthValue link;
  TruthValue first_rate;
  TruthValue second_rate;
  Interval range;
};

std::optional<Breach> find_breach(const AtomSpace& space, AtomId atom) {
  const Type type = space.type(atom);
  if (!is_conditional(type) && !is_symmetric(type)) return std::nullopt;
  const std::span<const AtomId> terms = space.children(atom);
  if (terms.size() != 2 || !space.has_evidence(terms[0]) || !space.has_evidence(terms[1]))
    return std::nullopt;

  Breach breach{space.evidence(atom), space.evidence(terms[0]), space.evidence(terms[1])};
  breach.range = feasible_range(type, point(breach.first_rate), point(breach.second_rate));
  return are_apart(point(breach.link), breach.range) ? std::optional(breach) : std::nullopt;
}

}  // namespace

Interval feasible_range(Type link, Interval first_rate, Interval second_rate) {
  const double least_overlap = std::max(0.0, first_rate.low + second_rate.low - 1);
  if (is_symmetric(link)) {
    return {least_overlap,
            ratio(std::min(first_rate.high, second_rate.high), std::max(first_rate.low, second_rate.low))};
  }
  const double high = ratio(second_rate.high, first_rate.low);
  return {least_overlap > 0 ? std::min(high, least_overlap / first_rate.low) : 0, high};
}

Interval pulled_range(Type link, double count, TruthValue first_rate, TruthValue second_rate) {
  if (count == certain) return {};
  const Interval range = feasible_range(link, point(first_rate), point(second_rate));
  const double variance = relative_variance(first_rate) + relative_variance(second_rate);
  const double firmness = 1 / (1 + variance * (count + 1));
  return {firmness * range.low, 1 - firmness * (1 - range.high)};
}

std::optional<Interval> broken_bounds(const AtomSpace& space, AtomId atom) {
  const std::optional<Breach> breach = find_breach(space, atom);
  if (!breach) return std::nullopt;
  constexpr double mass = 1 - exception_chance;
  const Interval widest = feasible_range(space.type(atom), credible_interval(breach->first_rate, mass),
                                         credible_interval(breach->second_rate, mass));
  return are_apart(credible_interval(breach->link, mass), widest) ? std::optional(breach->range)
                                                                  : std::nullopt;
}

std::optional<TruthValue> nearest_bound(const AtomSpace& space, AtomId atom) {
  const std::optional<Breach> breach = find_breach(space, atom);
  if (!breach) return std::nullopt;
  return TruthValue{breach->link.strength < breach->range.low ? breach->range.low : breach->range.high,
                    std::min(breach->first_rate.count, breach->second_rate.count)};
}

double chance_of_gap(TruthValue first, TruthValue second) {
  if (std::abs(first.strength - second.strength) <= rounding) return 1;
  // The arcsine of the root of a Beta variable is nearly normal, with a variance set by the count alone.
  const double gap = std::asin(std::sqrt(smoothed(first))) - std::asin(std::sqrt(smoothed(second)));
  const double deviation = std::sqrt(1 / (first.count + 1) + 1 / (second.count + 1)) / 2;
  return deviation > 0 ? std::erfc(std::abs(gap) / (deviation * std::numbers::sqrt2)) : 0;
}

}  // namespace credence
