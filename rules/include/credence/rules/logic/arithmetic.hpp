// The value of an expression such as `N * 2 + 1`, or `(Plus (Variable "$n") (Number 1))`.
#pragma once

#include <span>

#include "credence/rules/logic/values.hpp"

namespace credence::logic {

/// Whether a link of this type is one of Atomese's Plus, Minus, Times and Divide.
[[nodiscard]] bool is_arithmetic(const AtomSpace& space, Type type);

/// Throws an Error without a position for what is no number, and for a result that is none.
[[nodiscard]] Number evaluate(const Values& values, const Term& expression,
                              std::span<const AtomId> registers);

/// Of what stands before a `::`: an expression, `stv(S, C)` or `beta(A, B)`. It throws as `evaluate` does.
[[nodiscard]] TruthValue value_of_chance(const Values& values, AtomId chance);

[[nodiscard]] Number sum_of(Number first, Number second);

/// Whether it is ProbLog's `t(START, VARIABLE...)`, which has no value until `learn strengths` gives it one.
[[nodiscard]] bool is_to_be_fitted(const Values& values, const Term& chance);

/// `Tagged(CHANCE, TAG)` has the value of its chance. Each value of the tag gets a strength of its own in a
/// ground program, and can be found there.
inline constexpr std::string_view tagged_type = "Tagged";
[[nodiscard]] bool is_tagged(const AtomSpace& space, AtomId chance);

}  // namespace credence::logic
