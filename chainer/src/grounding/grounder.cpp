#include "grounding/grounder.hpp"

#include <algorithm>

#include "grounding/fixpoint.hpp"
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

  // A question that fixes nothing is answered as forward chaining would, and so is all that recurs with it.
  for (const logic::Question* question : wants.questions) {
    const logic::Terms& arguments = question->arguments;
    if (arguments.empty() || logic::variables_of(arguments) != arguments ||
        !strata_[question->relation].is_datalog || !rules[question->relation].signature.holds_atoms() ||
        rules[question->relation].rules.empty())
      continue;
    for (const logic::RelationId member : strata_.stratum_of(question->relation)) {
      if (rules[member].signature.holds_atoms()) magic.want_all(member);
    }
  }

  // Questions without variables are asked a relation at a time, since there may be millions.
  std::map<logic::RelationId, Derived*> batches;
  std::vector<Word> row;
  for (std::size_t place = 0; place < wants.questions.size(); ++place) {
    const logic::Question& question = *wants.questions[place];
    if (!question.variables.empty()) {
      tables_[place] = &magic.want(question.relation, question.arguments, question.variables.size());
      continue;
    }
    row.clear();
    for (const logic::Term& argument : question.arguments) row.push_back(rules.values().build(argument, {}));
    row.push_back(static_cast<Word>(place));
    Derived*& batch = batches[question.relation];
    if (batch == nullptr) batch = &store_.add_table(row.size(), false);
    batch->table.add(row.data(), never_event);
  }
  std::vector<const Table*> batched;
  for (const auto& [relation, batch] : batches) batched.push_back(&magic.want_each(relation, batch->table));
  run_to_fixpoint(magic.compile(), store_);

  const Lists events(answers_.size(), [&](const auto& add) {
    for (const Table* table : batched) {
      for (std::uint32_t number = 0; number < table->size(); ++number)
        add(index_of(table->row(number)[0]), static_cast<std::uint32_t>(table->row(number)[1]));
    }
  });
  std::ranges::transform(events.items(), std::back_inserter(events_),
                         [](std::uint32_t event) { return Word{event}; });
  for (std::size_t place = 0, first = 0; place < answers_.size(); first += events[place++].size()) {
    const Table* table = tables_[place];
    answers_[place] = table != nullptr ? std::span(table->row(0), table->size() * table->width())
                                       : std::span<const Word>(events_).subspan(first, events[place].size());
  }
}

GrowingArray<Word> Grounder::release_answers(std::size_t question) {
  answers_[question] = {};
  return tables_[question]->release_rows();
}

}  // namespace credence::grounding
