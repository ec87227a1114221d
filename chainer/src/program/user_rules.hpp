// From users' rules with variables, in any of their styles, to clauses.
#pragma once

#include <string>
#include <vector>

#include "credence/rules/rulebook.hpp"
#include "program/clause.hpp"

namespace credence {

/// Whether an asserted atom with variables is a rule, and not a base rate or a closed fact.
[[nodiscard]] bool is_user_rule(const AtomSpace& space, AtomId atom);

/// Adds the rule's clauses. Returns why all or part of it will not fire, or else nothing.
[[nodiscard]] std::string compile_user_rule(const AtomSpace& space, const Rulebook& rules, AtomId statement,
                                            std::vector<Clause>& clauses);

/// Makes one clause of two that differ only by a Not on their one condition, since one case or the other
/// holds.
void join_opposite_cases(const AtomSpace& space, const Rulebook& rules, std::vector<Clause>& clauses);

}  // namespace credence
