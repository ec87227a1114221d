#include "credence/rules/feasibility.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "credence/rules/tuning.hpp"

namespace credence {
namespace {

double ratio(double part, double whole) { return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 1; }

/// The mean once 1/2 is added to both parameters.
double smoothed(TruthValue value) {
  return value.count == certain ? value.strength : (value.strength * value.count + 0.5) / (value.count + 1);
}

double relative_variance(TruthValue rate) {
  return rate.count == certain ? 0 : (1 - smoothed(rate)) / (smoothed(rate) * (rate.count + 2));
}

Interval point(TruthValue value) { return {value.strength, value.strength}; }

/// Positive where they are apart by more than rounding.
double gap_between(Interval first, Interval second) {
  return std::max(first.low - second.high, second.low - first.high) - merging::typed_rounding;
}

bool is_junction(Type type) { return type == Type::And || type == Type::Or; }

/// The asserted atom that gives a member of an And or an Or its strength, or none.
AtomId asserted_core(const AtomSpace& space, AtomId member) {
  const bool is_negation = space.type(member) == Type::Not && space.children(member).size() == 1;
  if (is_negation && !space.has_evidence(member)) member = space.children(member)[0];
  return space.has_evidence(member) ? member : AtomId::none;
}

using ToInterval = Interval (*)(TruthValue);

Interval complement_of(Interval interval) { return {1 - interval.high, 1 - interval.low}; }

/// Fréchet's bounds. An Or is the complement of the And of its members' complements.
Interval junction_range(const AtomSpace& space, AtomId junction, ToInterval spread) {
  const bool is_or = space.type(junction) == Type::Or;
  Interval range{1, 1};
  for (const AtomId member : space.children(junction)) {
    const AtomId core = asserted_core(space, member);
    Interval part = core != AtomId::none ? spread(space.evidence(core)) : Interval{};
    if (is_or != (core != member)) part = complement_of(part);
    range = {std::max(0.0, range.low + part.low - 1), std::min(range.high, part.high)};
  }
  return is_or ? complement_of(range) : range;
}

/// What the evidence on its parts leaves open for an atom.
Interval range_by_parts(const AtomSpace& space, AtomId atom, ToInterval spread) {
  const Type type = space.type(atom);
  if (is_junction(type)) return junction_range(space, atom, spread);
  const std::span<const AtomId> terms = space.children(atom);
  const bool is_link = (is_conditional(type) || is_symmetric(type)) && terms.size() == 2;
  if (!is_link || !space.has_evidence(terms[0]) || !space.has_evidence(terms[1])) return {};
  return feasible_range(type, spread(space.evidence(terms[0])), spread(space.evidence(terms[1])));
}

/// The range, if the evidence on the atom lies outside it.
std::optional<Interval> breached_range(const AtomSpace& space, AtomId atom, ToInterval spread) {
  const Interval range = range_by_parts(space, atom, spread);
  if (range.low == 0 && range.high == 1) return std::nullopt;
  return gap_between(spread(space.evidence(atom)), range) > 0 ? std::optional(range) : std::nullopt;
}

double standard_errors_between(TruthValue first, TruthValue second) {
  if (std::abs(first.strength - second.strength) <= merging::typed_rounding) return 0;
  // The arcsine of the root of a Beta variable is nearly normal, with a variance set by the count alone.
  const double gap = std::asin(std::sqrt(smoothed(first))) - std::asin(std::sqrt(smoothed(second)));
  const double deviation = std::sqrt(1 / (first.count + 1) + 1 / (second.count + 1)) / 2;
  return deviation > 0 ? std::abs(gap) / deviation : certain;
}

Interval plausible(TruthValue value) { return credible_interval(value, 1 - exception_chance); }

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

double admission_of(const AtomSpace& space, AtomId atom) {
  const std::optional<Interval> range = breached_range(space, atom, point);
  if (!range) return 1;
  const TruthValue told = space.evidence(atom);
  const double excess = gap_between(point(told), *range);
  const double slack = -gap_between(plausible(told), range_by_parts(space, atom, plausible));
  return slack > 0 ? merging::feasibility(excess / (excess + slack)) : 0;
}

std::optional<Interval> broken_bounds(const AtomSpace& space, AtomId atom) {
  return admission_of(space, atom) == 0 ? breached_range(space, atom, point) : std::nullopt;
}

std::vector<AtomId> bounding_parts(const AtomSpace& space, AtomId atom) {
  std::vector<AtomId> parts;
  for (const AtomId part : space.children(atom)) {
    if (const AtomId core = asserted_core(space, part); core != AtomId::none) parts.push_back(core);
  }
  return parts;
}

std::optional<TruthValue> nearest_bound(const AtomSpace& space, AtomId atom) {
  const std::optional<Interval> range = breached_range(space, atom, point);
  if (!range) return std::nullopt;
  TruthValue bound{space.evidence(atom).strength < range->low ? range->low : range->high, certain};
  for (const AtomId part : bounding_parts(space, atom))
    bound.count = std::min(bound.count, space.evidence(part).count);
  return bound;
}

double chance_of_gap(TruthValue first, TruthValue second) {
  return std::erfc(standard_errors_between(first, second) / std::numbers::sqrt2);
}

double count_against(TruthValue evidence, TruthValue other) {
  const double kept = merging::agreement(standard_errors_between(evidence, other));
  if (kept == 0 || kept == 1 || evidence.count == certain) return kept > 0 ? other.count : 0;
  // Its share of the average is scaled, since its count may be infinite.
  const double share = kept / (1 + evidence.count / other.count);
  return evidence.count * share / (1 - share);
}

}  // namespace credence
