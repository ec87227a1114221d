// Reads the rules that a base states, and the questions that are put to it.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "credence/rules/logic/rule_set.hpp"
#include "credence/rules/rulebook.hpp"

namespace credence::logic {

/// Whether the atom names a class or a predicate, or is an And, Or or Not of such. Its strength is a base
/// rate, and a link between two of them is PLN's.
[[nodiscard]] bool is_bare_term(const AtomSpace& space, AtomId atom);

/// Whether an asserted atom is a rule or a directive, and not a fact, a base rate or a link of PLN.
[[nodiscard]] bool is_rule(const AtomSpace& space, AtomId atom);

/// Whether a link of PLN leads from or to a Lambda, or an And or an Or of predicates. It then also holds of
/// each individual, as a rule, so `read_rules` takes it too.
[[nodiscard]] bool links_compound_predicates(const AtomSpace& space, AtomId atom);

/// Whether the atom is an Evaluation of such a predicate, and is not asserted. `read_question` expands it.
[[nodiscard]] bool applies_compound_predicate(const AtomSpace& space, AtomId atom);

/// Whether the atom is a nest of connectives and quantifiers.
[[nodiscard]] bool is_formula(const AtomSpace& space, AtomId atom);

/// Hears why a statement will not fire.
using Warn = std::function<void(AtomId statement, std::string message)>;

/// Abduction runs each rule by itself, from a given head. So its conditions need not bind every variable, and
/// it gives way to no narrower rule.
enum class Purpose : std::uint8_t { Deduction, Abduction };

/// Fills an empty set from atoms for which `is_rule` holds. It leaves out the kinds that `chosen` turns off.
void read_rules(RuleSet& rules, std::span<const AtomId> statements, const Rulebook& chosen, const Warn& warn,
                Purpose purpose = Purpose::Deduction);

/// The Variables of a stated rule, by their numbers in its `Rule`s. Those that reading adds come after them.
[[nodiscard]] std::vector<AtomId> variables_of_rule(const Values& values, AtomId statement);

/// Adds to `rules` what it takes to answer the atom, which may hold free variables. One that a `clause` of
/// ProbLog asks may call built-in predicates, and must call only predicates that are defined.
[[nodiscard]] Question read_question(RuleSet& rules, AtomId atom, AtomId clause = AtomId::none);

/// Such as "GroundedPredicate", for a type in a question that nothing stated has and that would be code to
/// run.
[[nodiscard]] std::string uninterpreted_type_in(const AtomSpace& space, AtomId atom);

}  // namespace credence::logic
