// The short spelling of atoms in tables and trees: `Inheritance(pip, bird)`, `likes(ann, bob)`.
#pragma once

#include <string>
#include <string_view>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// It is for reading only: it does not tell a Concept from a Predicate of the same name.
void append_brief(std::string& out, const AtomSpace& space, AtomId atom);
[[nodiscard]] std::string to_brief(const AtomSpace& space, AtomId atom);

}  // namespace credence
