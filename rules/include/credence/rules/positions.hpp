// Where to point a user who has to mend a rule.
#pragma once

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// The first place where a source states the atom, or else an atom that holds it. Empty for none.
[[nodiscard]] Position position_of(const AtomSpace& space, AtomId atom);

[[nodiscard]] inline bool stands_before(const Position& first, const Position& second) {
  return first.file != second.file ? first.file < second.file : first.line < second.line;
}

}  // namespace credence
