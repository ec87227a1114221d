// Which variables an atom binds.
#pragma once

#include <optional>
#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// A link that binds variables, taken apart.
struct Binder {
  AtomId declaration = AtomId::none;  ///< without one, it binds every variable in it
  std::vector<AtomId> body;
};

/// For ForAll, Exists, Lambda, ImplicationScope, CausalRule, and an Implication or Equivalence with a
/// declaration.
[[nodiscard]] std::optional<Binder> as_binder(const AtomSpace& space, AtomId atom);

/// An atom with free variables is a rule, a question or a base rate, but never a fact.
[[nodiscard]] bool has_free_variables(const AtomSpace& space, AtomId atom);

struct PatternVariable {
  AtomId atom = AtomId::none;
  std::vector<Type> types;  ///< what it may stand for; anything, if empty
};

[[nodiscard]] std::vector<PatternVariable> declared_by(const AtomSpace& space,
                                                       const std::optional<Binder>& binder);

}  // namespace credence
