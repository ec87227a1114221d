// Tells a question that has no answer from one that only has a name wrong.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// Whether some statement mentions the node.
[[nodiscard]] bool is_stated(const AtomSpace& space, Type type, std::string_view name);

/// The first of Concept, Predicate and Number under which some statement mentions the name.
[[nodiscard]] std::optional<Type> stated_type(const AtomSpace& space, std::string_view name);

/// Such as "; no statement mentions 'brid'; did you mean 'bird'?", for the first name or type in `question`
/// that the base lacks, or else "". Its cost does not grow with the base.
[[nodiscard]] std::string misspelling_in(const AtomSpace& space, AtomId question);

}  // namespace credence
