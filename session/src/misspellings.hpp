// Tells a question that has no answer from one that only has a name wrong.
#pragma once

#include <string>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// Such as "; no statement mentions 'brid'; did you mean 'bird'?", for the first name or type in `question`
/// that the base lacks, or else "". Its cost does not grow with the base.
[[nodiscard]] std::string misspelling_in(const AtomSpace& space, AtomId question);

}  // namespace credence
