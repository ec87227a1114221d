#include "grounding/grounder.hpp"

#include <algorithm>
#include <utility>

#include "grounding/ground_questions.hpp"
#include "grounding/joins/fixpoint.hpp"

namespace credence::grounding {
namespace {

std::vector<logic::RelationId> roots_of(const Wants& wants) {
  std::vector<logic::RelationId> roots = wants.relations;
  for (const logic::Question* question : wants.questions) roots.push_back(question->relation);
  return roots;
}

/// Only rules that build terms can run away, so by default only their atoms are held to a count.
Budget narrowed(Budget budget, const Strata& strata) {
  budget.may_run_away = strata.may_run_away() || budget.conclusions;
  return budget;
}

/// Whether each argument is a variable of its own, so that all rows of the relation are answers.
bool fixes_nothing(const logic::Question& question) {
  return question.arguments.size() == question.variables.size() &&
         question.arguments == logic::numbered_variables(question.variables.size());
}

/// Magic sets could not narrow these questions, so they are answered as forward chaining would.
void want_all_for(MagicSets& magic, const logic::RuleSet& rules, const Strata& strata,
                  const logic::Question& question) {
  const logic::Relation& relation = rules[question.relation];
  if (!fixes_nothing(question) || !strata[question.relation].is_datalog || relation.rules.empty()) return;
  if (question.arguments.empty()) {
    if (relation.is_question) magic.want_all(question.relation);
  } else if (relation.signature.holds_atoms()) {
    for (const logic::RelationId member : strata.stratum_of(question.relation)) {
      if (rules[member].signature.holds_atoms()) magic.want_all(member);
    }
  }
}

}  // namespace

Grounder::Grounder(const logic::RuleSet& rules, const Wants& wants, const Context& context,
                   const RunControl& control)
    : strata_(rules, context.facts, roots_of(wants), context.is_estimated,
              context.budget.depth ? CertainProofs::All : context.certain_proofs),
      database_(rules, narrowed(context.budget, strata_), control, strata_.has_aggregates(),
                !wants.takes_any_order || !strata_.is_all_certain() || context.budget.conclusions),
      tables_(wants.questions.size()),
      answers_(wants.questions.size()) {
  MagicSets magic(rules, context.facts, strata_, database_, context.estimator);
  for (const logic::RelationId relation : wants.relations) {
    if (strata_[relation].is_enumerable) magic.want_all(relation);
  }
  for (const logic::Question* question : wants.questions) want_all_for(magic, rules, strata_, *question);

  GroundQuestions ground_questions(magic, database_);
  for (std::size_t place = 0; place < wants.questions.size(); ++place) {
    const logic::Question& question = *wants.questions[place];
    answers_[place].variables = question.variables.size();
    if (question.variables.empty()) {
      ground_questions.add(question, place);
    } else if (Table* all = fixes_nothing(question) ? magic.all_rows(question.relation) : nullptr) {
      tables_[place] = all;
    } else {
      tables_[place] = &magic.want(question.relation, question.arguments, question.variables.size());
    }
  }
  ground_questions.ask();
  run_to_fixpoint(magic.compile(), database_);

  const Lists events = ground_questions.events(answers_.size());
  std::ranges::transform(events.items(), std::back_inserter(events_),
                         [](std::uint32_t event) { return Word{event}; });
  for (std::size_t place = 0, first = 0; place < answers_.size(); first += events[place++].size()) {
    const Table* table = tables_[place];
    AnswerRows& rows = answers_[place];
    rows.words = table != nullptr ? std::span(table->row(0), table->size() * table->width())
                                  : std::span<const Word>(events_).subspan(first, events[place].size());
    rows.has_events = table == nullptr || table->width() > rows.variables;
    if (table != nullptr) ++readers_[table];
  }
}

GrowingArray<Word> Grounder::release_answers(std::size_t question) {
  const std::span<const Word> words = std::exchange(answers_[question].words, {});
  if (--readers_[tables_[question]] == 0) return tables_[question]->release_rows();
  GrowingArray<Word> copy;
  copy.append(words);
  return copy;
}

}  // namespace credence::grounding
