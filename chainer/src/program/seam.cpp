#include "program/seam.hpp"

#include <algorithm>

#include "credence/theory/theories.hpp"
#include "program/program.hpp"

namespace credence {
namespace {

using Form = logic::Signature::Form;

/// Whether a link of PLN may lead from the predicate or to it.
bool is_linked(const Program& program, AtomId predicate) {
  const logic::RuleSet& rules = program.user_rules().rules();
  if (rules.concludes({Form::Link, Type::Implication, AtomId::none, 2}) ||
      rules.concludes({Form::Symmetric, Type::Equivalence, AtomId::none, 2}))
    return true;
  return program.statistics().linked_predicates.contains(predicate);
}

/// Whether a condition or the conclusion of the clause may stand for an atom of the relation.
bool may_meet(const Program& program, const Clause& clause, const logic::Term& term,
              const logic::Signature& signature) {
  if (term.is_variable())
    return signature.form == Form::Node || program.statistics().of(signature.type).as_term;
  if (term.is_constant()) return logic::signature_of(program.space(), term.atom()) == signature;
  if (term.type != signature.type) return false;
  if (signature.form != Form::Predicate || term.parts.empty()) return true;
  if (term.parts[0].is_constant()) return term.parts[0].atom() == signature.head;
  return (*program.rules())[clause.rule].formula || is_linked(program, signature.head);
}

}  // namespace

bool is_estimated(const Program& program, const logic::Signature& signature) {
  const auto concludes = [&](const Clause* clause) {
    return clause->grade != Grade::Asked && may_meet(program, *clause, clause->conclusion, signature);
  };
  if (std::ranges::any_of(program.live_clauses(), concludes) || program.definition_of(signature.type))
    return true;
  return program.theories() != nullptr && !program.theories()->goals_of(general_term_of(signature)).empty();
}

bool feeds_pln(const Program& program, const logic::Signature& signature) {
  return signature.form == Form::Node || is_estimated(program, signature) ||
         std::ranges::any_of(program.live_clauses(), [&](const Clause* clause) {
           return std::ranges::any_of(clause->conditions, [&](const Condition& condition) {
             return may_meet(program, *clause, condition.pattern, signature);
           });
         });
}

}  // namespace credence
