// Atoms as Atomese text. Reading is in reader.hpp, and whole bases are written through export.hpp.
#pragma once

#include <string>
#include <string_view>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// Short type names, single spaces, no truth value, and the members of unordered links in text order.
void append_atom(std::string& out, const AtomSpace& space, AtomId atom);
[[nodiscard]] std::string to_atomese(const AtomSpace& space, AtomId atom);
/// The text of a Concept that need be in no space.
[[nodiscard]] std::string concept_text(std::string_view name);

}  // namespace credence
