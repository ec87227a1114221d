// What the backward chainer asks for: a pattern whose variables have become wildcards. Goals that differ
// only in the names of variables are thus one goal, and no rule's variable can clash with a goal's.
#pragma once

#include <functional>

#include "credence/atomspace/pattern.hpp"

namespace credence {

/// Writes into `goal` what the pattern asks for under these bindings.
void make_goal(const AtomSpace& space, const Cell* pattern, const Bindings& bindings, Pattern& goal);

/// The goal that asks for one atom.
void make_goal(const AtomSpace& space, AtomId atom, Pattern& goal);

[[nodiscard]] std::uint64_t hash_of(const Pattern& goal);

/// Calls `then()` for each way in which a conclusion may meet the goal, with the variables that this pins
/// down bound. A variable that would need a term built on unstated ones stays free. That only widens the
/// search, and keeps goals from growing without end.
void bind_to_goal(AtomSpace& space, const Cell* conclusion, const Cell* goal, Bindings& bindings,
                  const std::function<void()>& then);

/// Whether the goal asks for each link that the conclusion would build inside itself. A variable in a
/// question is no request for the Not of every class.
[[nodiscard]] bool spells_out(const Cell* goal, const Cell* conclusion);

}  // namespace credence
