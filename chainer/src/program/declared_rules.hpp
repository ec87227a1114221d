// From the declarations of a rulebook to clauses.
#pragma once

#include <vector>

#include "credence/rules/rulebook.hpp"
#include "program/clause.hpp"

namespace credence {

/// The clauses of every chosen rule that has patterns. Throws a usage error for a malformed declaration.
[[nodiscard]] std::vector<Clause> compile_declared_rules(AtomSpace& space, const Rulebook& rules);

}  // namespace credence
