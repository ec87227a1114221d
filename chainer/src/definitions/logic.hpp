// Connectives and quantifiers, as expressions over the atoms that they hold.
#pragma once

#include <optional>
#include <span>

#include "definitions/workshop.hpp"

namespace credence {

[[nodiscard]] std::optional<Defined> define_connective(const AtomSpace& space, Workshop& workshop,
                                                       AtomId atom);

[[nodiscard]] std::optional<Defined> define_quantifier(const AtomSpace& space, Workshop& workshop,
                                                       Type quantifier, std::span<const AtomId> instances);

}  // namespace credence
