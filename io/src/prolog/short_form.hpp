// Reads an atom as tables print it, such as `likes(ann, $x)`, so that an answer can be pasted as a question.
#pragma once

#include "formats/atomese_parser.hpp"

namespace credence {

/// One claim: a question, or a fact with the default value. Each name takes the type that `base` states it
/// with.
[[nodiscard]] Parsed parse_short_form(const Document& document, const AtomeseScope& scope,
                                      const AtomSpace& base);

/// Whether the text is the start of a clause, such as `a :- b` or `0.3::a`, and so no atom.
[[nodiscard]] bool lacks_full_stop(std::string_view text);

/// Tables print an ImplicationScope as they do an Implication, with an arrow. For an atom that was read from
/// `text`, this is the stated one that it was pasted from, or else the atom itself.
[[nodiscard]] AtomId with_stated_scope(const AtomSpace& base, AtomId atom, std::string_view text);

}  // namespace credence
