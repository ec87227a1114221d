// The rules that could have brought an observation about, read backwards by one step.
#pragma once

#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence::causes {

struct Account {
  std::vector<AtomId> conditions;  ///< a variable that neither the observation nor a fact binds stays in them
  TruthValue rule;
};

/// From implications between facts, between predicates and with variables, and from links between classes.
/// The conditions are added to the space as derived atoms.
[[nodiscard]] std::vector<Account> accounts_for(AtomSpace& space, AtomId observation);

/// The predicate or class that a fact applies, whose truth value is the fact's base rate; else `none`.
[[nodiscard]] AtomId property_of(const AtomSpace& space, AtomId fact);

}  // namespace credence::causes
