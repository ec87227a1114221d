#include "run/agenda.hpp"

#include <algorithm>

#include "credence/atomspace/content_order.hpp"
#include "credence/atomspace/variables.hpp"
#include "credence/rules/formulas.hpp"
#include "credence/rules/positions.hpp"
#include "definitions/connectives.hpp"
#include "program/seam.hpp"
#include "run/grounding_context.hpp"

namespace credence {
namespace {

/// Only the worlds know that a number and a table's cell may be one value.
bool holds_number(const AtomSpace& space, AtomId atom) {
  return space.type(atom) == Type::Number ||
         std::ranges::any_of(space.children(atom), [&](AtomId part) { return holds_number(space, part); });
}

/// The term, with its variables numbered anew from `count` on.
logic::Term loosened(logic::Term term, logic::VariableId& count) {
  if (term.is_variable()) term.id = count++;
  for (logic::Term& part : term.parts) part = loosened(part, count);
  return term;
}

}  // namespace

Agenda::Agenda(const Program& program, const ChainSettings& settings, const RunControl& control)
    : program_(program), space_(program.space()), control_(control), rules_(&program.user_rules().rules()) {
  for (const auto [head, clause] : directives_of(rules_.declarations().observations)) {
    const std::span<const AtomId> parts = space_.children(head);
    const std::string_view value = parts.size() == 2 && space_.is_node(parts[1]) ? space_.name(parts[1]) : "";
    if (value != "true" && value != "false")
      throw Error(Error::Kind::Input, "the value of evidence must be true or false",
                  position_of(space_, clause));
    observe({parts[0], value == "true", clause});
  }
  for (const Observation& observation : settings.observations) observe(observation);
  if (const std::optional<logic::RelationId> violation = rules_.declarations().violation)
    observations_.push_back({{.holds = false}, {.relation = *violation}});
  if (!observations_.empty()) space_.intern_rows();
  for (const logic::RelationId relation : program.feeding()) add_heads(relation);
}

std::vector<Agenda::Directive> Agenda::directives_of(const logic::Directives& directives) const {
  std::vector<std::pair<Position, AtomId>> clauses;
  for (const AtomId clause : directives.clauses) clauses.emplace_back(position_of(space_, clause), clause);
  const auto place = [&](AtomId clause) { return space_.statements(clause).front().cause; };
  std::ranges::stable_sort(clauses, [&](const auto& first, const auto& second) {
    return stands_before(first.first, second.first) ||
           (!stands_before(second.first, first.first) && place(first.second) < place(second.second));
  });
  std::vector<Directive> found;
  for (const auto& [position, clause] : clauses) found.push_back({space_.children(clause)[1], clause});
  if (!directives.derived) return found;

  const logic::Question all{
      .variables = {AtomId::none}, .relation = *directives.derived, .arguments = {logic::Term::variable(0)}};
  const grounding::Grounder grounder(rules_, {.questions = {&all}}, grounding_context(program_, {}),
                                     control_);
  const AtomId clause = rules_[all.relation].rules.front()->statement;
  if (const StopReason stop = grounder.database().stop_reason();
      stop == StopReason::AtomBudget || stop == StopReason::TermDepth)
    throw Error(Error::Kind::Limit, "this clause gives questions or observations without end",
                position_of(space_, clause));
  const grounding::AnswerRows rows = grounder.answers(0);
  for (std::size_t row = 0; row < rows.size(); ++row) found.push_back({rows.values(row)[0], clause});
  return found;
}

void Agenda::observe(Observation observation) {
  AtomId atom = observation.atom;
  // To observe a Not is to observe that the fact fails, whether or not it is known.
  for (; space_.type(atom) == Type::Not && space_.children(atom).size() == 1;
       observation.holds = !observation.holds)
    atom = space_.children(atom)[0];
  observation.atom = atom;
  logic::Question goal = read_question(rules_, atom, observation.statement);
  if (!goal.variables.empty()) {
    const bool is_stated = observation.statement != AtomId::none;
    throw Error(is_stated ? Error::Kind::Input : Error::Kind::Usage, "an observation cannot hold a variable",
                position_of(space_, observation.statement));
  }
  observations_.push_back({observation, std::move(goal)});
}

void Agenda::add_heads(logic::RelationId relation) {
  std::set<logic::Terms> seen;
  for (const logic::Rule* rule : rules_[relation].rules) {
    logic::VariableId count = 0;
    logic::Terms arguments = loosened(logic::Term::list(rule->arguments), count).parts;
    if (!seen.insert(arguments).second) continue;
    heads_.push_back({.term = term_of(rules_[relation].signature, arguments),
                      .variables = std::vector<AtomId>(count),
                      .relation = relation,
                      .arguments = arguments});
  }
}

bool Agenda::is_chosen(AtomId formula) const {
  const bool quantifies = space_.type(formula) == Type::ForAll || space_.type(formula) == Type::Exists;
  return program_.rules()->choice(quantifies ? id_of(WorldsRule::Quantifier)
                                             : scalar::id_of<scalar::Connectives>()) != Rulebook::Choice::Off;
}

bool Agenda::has_aliases(AtomId question) const {
  if (!program_.statistics().of(Type::Number).stated || space_.type(question) != Type::Evaluation)
    return false;
  const logic::Signature signature = logic::signature_of(space_, question);
  return program_.user_rules().facts().rows_in_any_order(signature).has_aliases;
}

void Agenda::ask(AtomId atom, AtomId clause) {
  Asked& asked = questions_.emplace_back(Asked{atom, clause, true});
  choose_sides(asked);
  // Stated answers come with their evidence, which rows have only as atoms.
  const bool has_predicate =
      space_.type(atom) == Type::Evaluation && !space_.has_variables(space_.children(atom)[0]);
  if (has_predicate && (asked.is_for_pln || !space_.has_variables(atom))) space_.intern_rows_like(atom);
  if (!has_predicate && asked.is_for_pln) space_.intern_rows();
}

void Agenda::choose_sides(Asked& asked) {
  const AtomId atom = asked.atom;
  const AtomId clause = asked.clause;
  if (logic::is_formula(space_, atom) && clause == AtomId::none) {
    asked.is_for_pln =
        program_.statistics().of(space_.type(atom)).stated || logic::is_bare_term(space_, atom);
    // What is stated of a formula stands, unless observations move its members.
    const bool stands = space_.has_evidence(atom) && (observations_.empty() || !is_connective(space_, atom));
    if (!stands && is_chosen(atom)) asked.for_worlds = read_question(rules_, atom);
    return;
  }
  const UserRules& base = program_.user_rules();
  const bool needs_worlds = logic::applies_compound_predicate(space_, atom) || clause != AtomId::none ||
                            !observations_.empty() || holds_number(space_, atom) || has_aliases(atom);
  if (!needs_worlds && base.rules().size() == 0 && !base.has_choices()) return;

  logic::Question question = read_question(rules_, atom, clause);
  const logic::Signature signature = tuple_of(base.values(), question.term).signature;
  const bool is_plain = rules_[question.relation].signature == signature &&
                        rules_[question.relation].rules.empty() && !base.is_chosen(signature);
  if (is_plain && !needs_worlds) return;
  // Evidence may flow against a rule between classes with base rates.
  const bool may_have_rate = signature.type == Type::Member
                                 ? program_.statistics().has_asserted_nodes
                                 : signature.head != AtomId::none && space_.has_evidence(signature.head);
  asked.is_for_pln = signature.is_view() || is_estimated(program_, signature) || may_have_rate;
  asked.for_worlds = std::move(question);
}

void Agenda::ask_stated() {
  for (const auto [head, clause] : directives_of(rules_.declarations().questions))
    ask(space_.children(head)[0], clause);
}

void Agenda::ask_everything() {
  const logic::RuleSet& stated = program_.user_rules().rules();
  for (std::size_t place = 0; place < stated.size(); ++place) {
    const logic::Relation& relation = stated[static_cast<logic::RelationId>(place)];
    if (relation.signature.holds_atoms() && !relation.is_library && !relation.rules.empty())
      relations_.push_back(static_cast<logic::RelationId>(place));
  }
  for (const logic::Signature& signature : program_.user_rules().chosen()) {
    if (!stated.concludes(signature)) relations_.push_back(rules_.relation(signature));
  }
  ask_stated();

  const auto is_head = [&](AtomId atom) {
    return std::ranges::any_of(space_.incoming(atom, Side::Later, Tier::Stated), [&](AtomId link) {
      return space_.type(link) == Type::CausalRule || space_.type(link) >= Type::first_registered;
    });
  };
  std::vector<AtomId> formulas;
  for (const Type type : {Type::And, Type::Or, Type::Not, Type::ForAll, Type::Exists}) {
    if (!program_.statistics().of(type).unasserted) continue;
    std::ranges::copy_if(space_.atoms_of_type(type), std::back_inserter(formulas), [&](AtomId atom) {
      return space_.tier(atom) == Tier::Stated && !space_.has_evidence(atom) &&
             !has_free_variables(space_, atom) && logic::is_formula(space_, atom) && !is_head(atom);
    });
  }
  sort_by_content(space_, formulas);
  for (const AtomId formula : formulas) ask(formula);
}

}  // namespace credence
