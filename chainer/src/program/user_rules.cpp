#include "program/user_rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "credence/rules/positions.hpp"
#include "grounding/tables/events.hpp"

namespace credence {
namespace {

/// A variable's table gives all of its probabilities, so nothing else can have a say in them.
void refuse_alternatives_of_table(const logic::RuleSet& rules, const logic::Signature& variable) {
  const AtomSpace& space = rules.values().space();
  AtomId alternative =
      rules.concludes(variable) ? rules[*rules.find(variable)].rules.front()->statement : AtomId::none;
  visit_facts(space, variable, [&](AtomId fact) { return (alternative = fact) == AtomId::none; });
  if (alternative == AtomId::none) return;
  throw Error(Error::Kind::Input,
              fmt::format("{} is a variable of a Bayesian network, so only its table can give its "
                          "probabilities; to observe a state, use --given",
                          describe(space, variable)),
              position_of(space, alternative));
}

}  // namespace

UserRules::UserRules(const logic::Values& values, grounding::Facts& facts, std::span<const AtomId> statements,
                     const Rulebook& chosen, const logic::Warn& warn)
    : values_(values), facts_(facts), network_(read_bayesian_network(values.space())) {
  grounding::Facts::Outcomes outcomes;
  for (std::uint32_t variable = 0; variable < network_.size(); ++variable) {
    const logic::Signature signature{logic::Signature::Form::Predicate, Type::Evaluation,
                                     network_[variable].predicate, 1};
    chosen_.push_back(signature);
    variable_of_[signature] = variable;
    outcomes[signature] = states_of(network_[variable]);
    rules_.edit_declarations().defined.insert(signature);
  }
  facts.set_outcomes(std::move(outcomes));
  read_rules(rules_, statements, chosen, warn);
  for (const logic::Signature& signature : chosen_) refuse_alternatives_of_table(rules_, signature);
  for (std::size_t id = 0; id < rules_.size(); ++id) {
    const logic::Relation& relation = rules_[static_cast<logic::RelationId>(id)];
    if (relation.is_functional && variable_of_.try_emplace(relation.signature).second)
      chosen_.push_back(relation.signature);
  }
  for (const AtomId rating : trust_.unmatched())
    warn(
        rating,
        "no source that is rated for this relation is loaded under that name, so these ratings are not used");
  for (const logic::Signature& signature : trust_.relations()) {
    rules_.edit(rules_.relation(signature)).is_weighed = true;
    if (variable_of_.try_emplace(signature).second) chosen_.push_back(signature);
  }
}

bool UserRules::is_functional(const logic::Signature& signature) const {
  const std::optional<logic::RelationId> relation = rules_.find(signature);
  return relation && rules_[*relation].is_functional;
}

AtomId UserRules::as_stated(AtomId atom) const {
  const AtomSpace& space = values_.space();
  if (space.has_evidence(atom)) return atom;
  const logic::Signature signature = logic::signature_of(space, atom);
  if (!facts_.rows(signature).has_aliases) return atom;
  const std::vector<AtomId> same = stated_alike(atom, signature.arity);
  return same.empty() ? atom : same.front();
}

std::vector<AtomId> UserRules::alternatives_of(AtomId atom) const {
  const logic::Signature signature = logic::signature_of(values_.space(), atom);
  return is_functional(signature) ? stated_alike(atom, signature.arity - 1) : std::vector{atom};
}

std::vector<AtomId> UserRules::stated_alike(AtomId atom, std::size_t columns) const {
  const logic::Signature signature = logic::signature_of(values_.space(), atom);
  const grounding::Table& table = *facts_.rows(signature).table;
  std::vector<AtomId> key;
  grounding::Columns places;
  for (const AtomId column : columns_of(values_.space(), signature, atom).first(columns)) {
    places.push_back(static_cast<std::uint32_t>(key.size()));
    key.push_back(values_.canonical(column));
  }
  const grounding::Index& index = table.index(places);
  const grounding::Index::Entries entries = index.find(key.data());
  std::vector<AtomId> alike;
  for (std::size_t entry = 0; entry < entries.count; ++entry)
    alike.push_back(
        grounding::stated_atom(entries.first[entry * index.stride() + index.offset_of(table.arity())]));
  return alike;
}

std::vector<AtomId> UserRules::states_of(const NetworkVariable& variable) const {
  std::vector<AtomId> atoms;
  for (const AtomId state : variable.states)
    atoms.push_back(
        values_.link(Type::Evaluation, std::array{variable.predicate, values_.list(std::array{state})}));
  return atoms;
}

}  // namespace credence
