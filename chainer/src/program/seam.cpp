#include "program/seam.hpp"

#include <algorithm>

#include "program/program.hpp"
#include "theory/theories.hpp"

namespace credence {
namespace {

using Form = logic::Signature::Form;

/// Whether a link of PLN may lead from the predicate or to it.
bool is_linked(const Program& program, AtomId predicate) {
  const logic::RuleSet& rules = program.user_rules().rules();
  if (rules.concludes({Form::Link, Type::Implication, AtomId::none, 2}) ||
      rules.concludes({Form::Symmetric, Type::Equivalence, AtomId::none, 2}))
    return true;
  return program.survey().linked_predicates.contains(predicate);
}

/// Whether a term or the conclusion of the clause may stand for an atom of the relation.
bool may_meet(const Program& program, const Clause& clause, const Cell* cell,
              const logic::Signature& signature) {
  if (cell->kind == Cell::Kind::Variable)
    return signature.form == Form::Node || program.survey().of(signature.type).as_term;
  if (cell->type != signature.type) return false;
  if (cell->kind == Cell::Kind::Constant)
    return logic::signature_of(program.space(), cell->atom()) == signature;
  if (signature.form != Form::Predicate || cell->arity() == 0) return true;
  const Cell* predicate = cell->first_child();
  if (predicate->kind == Cell::Kind::Constant) return predicate->atom() == signature.head;
  return (*program.rules())[clause.rule].formula || is_linked(program, signature.head);
}

}  // namespace

Pattern pattern_of(const AtomSpace& space, const logic::Signature& signature) {
  Pattern pattern;
  if (signature.form == Form::Node) {
    pattern.add_constant(space, signature.head);
    return pattern;
  }
  const std::size_t link = pattern.begin_link(signature.type, space.is_unordered(signature.type));
  if (signature.form == Form::Predicate) pattern.add_constant(space, signature.head);
  for (std::size_t part = 0; part < (signature.form == Form::Predicate ? 1 : signature.arity); ++part)
    pattern.add_anything();
  pattern.end_link(link, signature.form == Form::Unordered);
  return pattern;
}

bool is_estimated(const Program& program, const logic::Signature& signature) {
  const auto concludes = [&](const Clause* clause) {
    return clause->grade != Grade::Asked && may_meet(program, *clause, clause->conclusion.root(), signature);
  };
  if (std::ranges::any_of(program.live_clauses(), concludes) || program.definition_of(signature.type))
    return true;
  return program.theories() != nullptr &&
         !program.theories()->goals_of(pattern_of(program.space(), signature).root()).empty();
}

bool feeds_pln(const Program& program, const logic::Signature& signature) {
  return signature.form == Form::Node || is_estimated(program, signature) ||
         std::ranges::any_of(program.live_clauses(), [&](const Clause* clause) {
           return std::ranges::any_of(clause->terms, [&](const Conjunct& term) {
             return may_meet(program, *clause, term.pattern.root(), signature);
           });
         });
}

}  // namespace credence
