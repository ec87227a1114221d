#include "grounding/grounder.hpp"

#include <algorithm>
#include <utility>

#include "grounding/fixpoint.hpp"
#include "grounding/ground_questions.hpp"
#include "program/seam.hpp"

namespace credence::grounding {
namespace {

Strata strata_for(const Program& program, const logic::RuleSet& rules, const Wants& wants,
                  const ChainSettings& settings, bool reads_pln) {
  std::vector<logic::RelationId> roots = wants.relations;
  for (const logic::Question* question : wants.questions) roots.push_back(question->relation);
  const auto estimated = [&](const logic::Signature& signature) {
    return reads_pln && is_estimated(program, signature);
  };
  return {rules, program.user_rules().facts(), roots, estimated,
          settings.cites_grounds || settings.depth != ChainSettings::any_depth};
}

Budget budget_for(const Program& program, const Strata& strata, const ChainSettings& settings) {
  constexpr std::size_t atoms_per_conclusion = 4;
  constexpr std::size_t spare_atoms = 1U << 16U;  // for what is built on the way to a few conclusions
  const Capacity capacity = program.capacity();
  // Only rules that build terms can run away, so it is their atoms that are held to a count.
  const std::size_t conclusions = settings.max_atoms != 0 ? settings.max_atoms : capacity.conclusions;
  return {.conclusions = settings.max_atoms != 0 ? std::optional(conclusions) : std::nullopt,
          .bytes = capacity.bytes,
          .atoms = atoms_per_conclusion * conclusions + spare_atoms,
          .may_run_away = strata.may_run_away() || settings.max_atoms != 0,
          .depth = settings.depth != ChainSettings::any_depth ? std::optional(settings.depth) : std::nullopt,
          .tallest = program.survey().tallest};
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

Grounder::Grounder(const Program& program, const logic::RuleSet& rules, const Wants& wants,
                   const ChainSettings& settings, const RunControl& control, const Estimator& estimator)
    : strata_(strata_for(program, rules, wants, settings, static_cast<bool>(estimator))),
      store_(rules, budget_for(program, strata_, settings), control, strata_.has_aggregates(),
             !wants.takes_any_order || !strata_.is_all_certain() || settings.max_atoms != 0),
      tables_(wants.questions.size()),
      answers_(wants.questions.size()) {
  MagicSets magic(rules, program.user_rules().facts(), strata_, store_, estimator);
  for (const logic::RelationId relation : wants.relations) {
    if (strata_[relation].is_enumerable) magic.want_all(relation);
  }
  for (const logic::Question* question : wants.questions) want_all_for(magic, rules, strata_, *question);

  GroundQuestions ground_questions(magic, store_);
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
  run_to_fixpoint(magic.compile(), store_);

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
