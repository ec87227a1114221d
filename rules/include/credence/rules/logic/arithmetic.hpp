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

}  // namespace credence::logic
