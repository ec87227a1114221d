// Whether statements can hold together: the bounds that two base rates set on a link between their terms,
// those that members set on their And or Or, and how far two values of one quantity agree.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/rules/tuning.hpp"

namespace credence {

/// Inheritance, Subset or Implication: P(B|A).
[[nodiscard]] constexpr bool is_conditional(Type type) {
  return type == Type::Inheritance || type == Type::Subset || type == Type::Implication;
}

/// Similarity, ExtensionalSimilarity or Equivalence: P(A and B) / P(A or B).
[[nodiscard]] constexpr bool is_symmetric(Type type) {
  return type == Type::Similarity || type == Type::ExtensionalSimilarity || type == Type::Equivalence;
}

/// The strengths that such a link can have if its terms have base rates within these intervals.
[[nodiscard]] Interval feasible_range(Type link, Interval first_rate, Interval second_rate);

/// The range that a link with `count` is pulled into. It widens to [0, 1] as the base rates become
/// less well known than the link, since then it is they that should give.
[[nodiscard]] Interval pulled_range(Type link, double count, TruthValue first_rate, TruthValue second_rate);

/// If the evidence on `atom` breaks the bounds by more than its own uncertainty and that of its asserted
/// parts, the range that it should lie in.
[[nodiscard]] std::optional<Interval> broken_bounds(const AtomSpace& space, AtomId atom);

/// The share of its confidence that the evidence on `atom` lends as a premise: 1 unless it is well on its way
/// to breaking the bounds, and 0 once it has.
[[nodiscard]] double admission_of(const AtomSpace& space, AtomId atom);

/// The count with that share of the confidence.
[[nodiscard]] inline double faded(double count, double share) {
  return share == 1 ? count : count_of(share * confidence_of(count, 1), 1);
}

/// The asserted atoms that set those bounds.
[[nodiscard]] std::vector<AtomId> bounding_parts(const AtomSpace& space, AtomId atom);

/// If the evidence on `atom` breaks those bounds at all, the nearest strength within them. It is as well
/// known as the least known part.
[[nodiscard]] std::optional<TruthValue> nearest_bound(const AtomSpace& space, AtomId atom);

/// The probability that two values of one quantity differ by this much or more.
[[nodiscard]] double chance_of_gap(TruthValue first, TruthValue second);

/// The count with which `other` revises the evidence. It falls to 0 as the evidence becomes an exception to
/// it.
[[nodiscard]] double count_against(TruthValue evidence, TruthValue other);

/// The count of `merging::sure_confidence`, less what rounding may take from it.
[[nodiscard]] inline double sure_count(double k) {
  return count_of(merging::sure_confidence, k) * (1 - 1e-6);
}

[[nodiscard]] inline bool contradict(TruthValue first, TruthValue second, double k) {
  return std::min(first.count, second.count) >= sure_count(k) &&
         chance_of_gap(first, second) < exception_chance;
}

/// How much of its count a statement gains from an argument that may only raise it.
[[nodiscard]] inline double share_that_agrees(double told, double argued) {
  return merging::support(argued, told);
}

}  // namespace credence
