// What a base says a name is, for text that leaves types out.
#pragma once

#include <optional>
#include <string_view>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

[[nodiscard]] inline bool is_stated(const AtomSpace& space, AtomId atom) {
  return atom != AtomId::none && space.tier(atom) == Tier::Stated;
}

[[nodiscard]] inline bool is_stated(const AtomSpace& space, Type type, std::string_view name) {
  return is_stated(space, space.find_node(type, name));
}

/// The first of Concept, Predicate and Number that a stated node of this name has.
[[nodiscard]] inline std::optional<Type> stated_type(const AtomSpace& space, std::string_view name) {
  for (const Type type : {Type::Concept, Type::Predicate, Type::Number}) {
    if (is_stated(space, type, name)) return type;
  }
  return std::nullopt;
}

}  // namespace credence
