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
  const Type type = space.type(atom);
  if (!is_conditional(type) && !is_symmetric(type)) return std::nullopt;
  const std::span<const AtomId> terms = space.children(atom);
  if (terms.size() != 2 || !space.has_evidence(terms[0]) || !space.has_evidence(terms[1]))
    return std::nullopt;

  const TruthValue link = space.evidence(atom);
  const TruthValue first = space.evidence(terms[0]);
  const TruthValue second = space.evidence(terms[1]);
  const Interval range = feasible_range(type, point(first), point(second));
  if (!are_apart(point(link), range)) return std::nullopt;

  constexpr double mass = 1 - exception_chance;
  const Interval widest =
      feasible_range(type, credible_interval(first, mass), credible_interval(second, mass));
  return are_apart(credible_interval(link, mass), widest) ? std::optional(range) : std::nullopt;
}

double chance_of_gap(TruthValue first, TruthValue second) {
  if (std::abs(first.strength - second.strength) <= rounding) return 1;
  // The arcsine of the root of a Beta variable is nearly normal, with a variance set by the count alone.
  const double gap = std::asin(std::sqrt(smoothed(first))) - std::asin(std::sqrt(smoothed(second)));
  const double deviation = std::sqrt(1 / (first.count + 1) + 1 / (second.count + 1)) / 2;
  return deviation > 0 ? std::erfc(std::abs(gap) / (deviation * std::numbers::sqrt2)) : 0;
}

}  // namespace credence
