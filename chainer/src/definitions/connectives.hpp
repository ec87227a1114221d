// Connectives of classes and predicates, as expressions over the terms that they hold.
#pragma once

#include <optional>

#include "definitions/context.hpp"

namespace credence {

[[nodiscard]] inline bool is_connective(const AtomSpace& space, AtomId atom) {
  const Type type = space.type(atom);
  const std::size_t arity = space.children(atom).size();
  return type == Type::Not ? arity == 1 : (type == Type::And || type == Type::Or) && arity > 0;
}

[[nodiscard]] std::optional<Defined> define_connective(const AtomSpace& space, DefinitionContext& context,
                                                       AtomId atom);

}  // namespace credence
