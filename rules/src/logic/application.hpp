// Applies a compound predicate to arguments. A Lambda becomes its body, and an And, an Or or a Not of
// predicates the same connective over their applications.
#pragma once

#include "credence/atomspace/atom_space.hpp"

namespace credence::logic {

/// What an Evaluation of a compound predicate says. Any other atom is its own answer.
[[nodiscard]] AtomId expand_application(AtomSpace& space, AtomId atom);

/// For a link that `links_compound_predicates`, the rule that it is for each individual; none where it holds
/// no Lambda and none of its predicates is applied to anything, as with a link between propositions.
[[nodiscard]] AtomId rule_of_link(AtomSpace& space, AtomId link);

}  // namespace credence::logic
