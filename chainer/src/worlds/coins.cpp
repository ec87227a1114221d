#include "worlds/coins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "credence/atomspace/hash.hpp"
#include "credence/rules/logic/arithmetic.hpp"
#include "credence/rules/positions.hpp"
#include "tuning.hpp"

namespace credence::assembly {
namespace {

/// Takes any excess over 1 from the strengths in inverse proportion to their counts. Those that are certain
/// give only what the others cannot.
void fit_in_one_choice(std::vector<TruthValue>& values) {
  for (std::size_t round = 0; round < values.size(); ++round) {
    double excess = -1;
    double doubt = 0;
    for (const TruthValue& value : values) {
      excess += value.strength;
      doubt += value.strength > 0 ? 1 / value.count : 0;
    }
    if (excess <= 0) return;
    for (TruthValue& value : values)
      value.strength = doubt > 0 ? std::max(0.0, value.strength - excess / (value.count * doubt))
                                 : value.strength / (1 + excess);
  }
}

}  // namespace

bool Coins::is_outcome(AtomId atom) const {
  return rules_.has_choices() && rules_.is_chosen(logic::signature_of(space_, atom));
}

Literal Coins::fact(AtomId atom) {
  Literal& literal = literal_of_fact_.reach(index_of(atom));
  if (literal != ground::never) return literal;
  if (is_outcome(atom)) {
    const std::optional<std::uint32_t> variable =
        rules_.network_variable_of(logic::signature_of(space_, atom));
    variable ? add_network_variable(*variable) : add_functional_choice(atom);
    if (literal != ground::never) return literal;
  }
  const TruthValue value = space_.evidence(atom);
  if (!cites_ && value == TruthValue{1, certain}) return literal = ground::always;
  const std::uint64_t key = space_.hash(atom);
  const EventId event = builder_.add_event(key, atom);
  const StrengthId strength = builder_.add_strength(
      value, key, atom, value.count != certain ? space_.evidence_histogram(atom) : Histogram());
  builder_.define(event, std::array{Conjunction{.strength = strength}});
  facts_.push_back(atom);
  return literal = Literal(event);
}

void Coins::note_outcomes(std::span<const AtomId> atoms, EventId first) {
  for (std::size_t place = 0; place < atoms.size(); ++place) {
    literal_of_fact_.reach(index_of(atoms[place])) = outcome(first, place);
    builder_.worlds().atom_of_event[index_of(first) + place] = atoms[place];
    facts_.push_back(atoms[place]);
  }
}

void Coins::note_election(std::span<const AtomId> alternatives, std::span<const TruthValue> values) {
  // An item with very many values would else take quadratic memory.
  constexpr std::size_t most_cited = 16;
  std::vector<AtomId> ratings = rules_.trust().ratings_of(alternatives);
  ratings.resize(std::min(ratings.size(), 4 * most_cited));
  for (std::size_t place = 0; place < alternatives.size(); ++place) {
    Election& election = builder_.worlds().elections[alternatives[place]] = {values[place]};
    std::ranges::remove_copy(alternatives.first(std::min(alternatives.size(), most_cited)),
                             std::back_inserter(election.grounds), alternatives[place]);
    election.grounds.insert(election.grounds.end(), ratings.begin(), ratings.end());
  }
}

void Coins::add_functional_choice(AtomId atom) {
  const std::vector<AtomId> alternatives = rules_.alternatives_of(atom);
  std::vector<TruthValue> values =
      rules_.trust()
          .weigh(alternatives, rules_.is_functional(logic::signature_of(space_, atom)))
          .value_or(std::vector<TruthValue>());
  if (cites_ && !values.empty()) note_election(alternatives, values);
  for (const AtomId alternative : std::span(alternatives).subspan(values.size()))
    values.push_back(space_.evidence(alternative));
  fit_in_one_choice(values);
  const auto first = static_cast<StrengthId>(builder_.program().strengths.size());
  for (std::size_t place = 0; place < alternatives.size(); ++place)
    builder_.add_strength(values[place], space_.hash(alternatives[place]), alternatives[place]);
  note_outcomes(alternatives,
                builder_.add_choice(space_.hash(alternatives.front()), alternatives.size(), first));
}

/// With all of its ancestors, which the network lists before it.
void Coins::add_network_variable(std::uint32_t variable) {
  if (choice_of_variable_.contains(variable)) return;
  const std::span<const NetworkVariable> network = rules_.network();
  std::set<std::uint32_t> missing{variable};
  for (auto next = missing.rbegin(); next != missing.rend(); ++next) {
    const std::uint32_t child = *next;
    for (const std::uint32_t parent : network[child].table.parents) {
      if (!choice_of_variable_.contains(parent)) missing.insert(parent);
    }
    next = std::make_reverse_iterator(std::next(missing.find(child)));
  }

  ground::Program& program = builder_.program();
  for (const std::uint32_t place : missing) {
    ground::Table& table = program.tables.emplace_back(network[place].table);
    for (std::uint32_t& parent : table.parents) parent = choice_of_variable_.at(parent);
    choice_of_variable_[place] = static_cast<std::uint32_t>(program.choices.size());
    const std::vector<AtomId> states = rules_.states_of(network[place]);
    note_outcomes(states,
                  builder_.add_choice(space_.hash(network[place].predicate), states.size(), StrengthId::sure,
                                      static_cast<std::uint32_t>(program.tables.size() - 1)));
  }
}

StrengthId Coins::strength_of(const logic::Rule& rule) {
  if (rule.strength == TruthValue{1, certain} && !(cites_ && rule.concludes)) return StrengthId::sure;
  const auto [entry, is_new] = strength_of_rule_.try_emplace(rule.key);
  if (is_new) {
    const bool is_as_stated =
        rule.statement != AtomId::none && rule.strength == space_.evidence(rule.statement);
    entry->second =
        builder_.add_strength(rule.strength, rule.key, rule.concludes ? rule.statement : AtomId::none,
                              is_as_stated ? space_.evidence_histogram(rule.statement) : Histogram());
  }
  return entry->second;
}

void Coins::toss(const grounding::Record& record, Conjunction& conjunction) {
  const logic::Rule* rule = record.rule();
  if (rule == nullptr) return;
  const bool chooses = record.chances().size() > 1;
  const StrengthId strength = rule->chances.empty() ? strength_of(*rule) : strengths_of_chances(record);
  if (rule->is_strict() || (!chooses && !rule->shares_coins && !shares_all_)) {
    conjunction.strength = strength;
    return;
  }
  const auto [entry, is_new] = shared_.try_emplace(record.key());
  if (is_new && chooses) entry->second = builder_.add_choice(record.key(), record.chances().size(), strength);
  if (is_new && !chooses)
    builder_.define(entry->second = builder_.add_event(record.key()),
                    std::array{Conjunction{.strength = strength}});
  conjunction.literals.push_back(outcome(entry->second, chooses ? rule->alternative : 0));
}

StrengthId Coins::strengths_of_chances(const grounding::Record& record) try {
  const auto [entry, is_new] = strengths_of_chances_.try_emplace(
      {record.rule()->key, {record.chances().begin(), record.chances().end()}},
      static_cast<StrengthId>(builder_.program().strengths.size()));
  if (!is_new) return entry->second;
  std::uint64_t key = record.rule()->key;
  double sum = 0;
  for (const AtomId chance : record.chances()) {
    const TruthValue value = value_of_chance(rules_.values(), chance);
    if (value.strength < 0 || value.strength > 1)
      throw Error(Error::Kind::Input,
                  fmt::format("a probability must lie from 0 to 1, but is {}", value.strength));
    if (!(value.count > 0))
      throw Error(Error::Kind::Input, "a confidence must lie above 0, and at most at 1");
    sum += value.strength;
    const StrengthId strength =
        builder_.add_strength(value, key = mix_hash(key, space_.hash(chance)), record.rule()->statement);
    if (logic::is_tagged(space_, chance))
      builder_.worlds().tags.emplace_back(strength, space_.children(chance)[1]);
  }
  if (sum > 1 + chainer_tuning::rounding_of_a_sum)
    throw Error(Error::Kind::Input,
                fmt::format("the probabilities of the alternatives sum to {}, which is above 1", sum));
  return entry->second;
} catch (const Error& error) {
  throw Error(error.kind(), error.message(), position_of(space_, record.rule()->statement));
}

}  // namespace credence::assembly
