// What exports need of the Atomese writer, beside atomese.hpp.
#pragma once

#include <span>
#include <string>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// The atom with the truth value of the statement inside it.
void append_valued_atom(std::string& out, const AtomSpace& space, AtomId atom, const Statement& statement,
                        std::span<const float> histogram);

}  // namespace credence
