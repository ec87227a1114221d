// Reads an atom as tables print it, such as `likes(ann, $x)`, so that an answer can be pasted as a question.
#pragma once

#include <string>
#include <string_view>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

[[nodiscard]] bool is_short_form(std::string_view text);

/// The Atomese of a text in the short form; any other text comes back as it is. The short form leaves types
/// out, so each name takes the type that `space` states it with. Faults throw an Error placed in `origin`.
[[nodiscard]] std::string expand_short_form(const AtomSpace& space, std::string_view text,
                                            const std::string& origin);

}  // namespace credence
