// Sorts the derivations of one event by what they do to it.
#include <algorithm>
#include <utility>

#include "credence/atomspace/hash.hpp"
#include "credence/rules/formulas.hpp"
#include "worlds/assembly.hpp"

namespace credence::assembly {

using grounding::Schema;
using grounding::Sign;

void Assembly::Reasons::clear() {
  for (Conjunctions* list : {&strict, &causes, &rates, &against, &strictly_against}) list->clear();
  statements.clear();
  fact = estimate = AtomId::none;
  has_rules = has_rate_against = speaks_of_failing = false;
}

bool Assembly::is_statement(AtomId atom) const {
  if (coins_.is_outcome(atom)) return false;
  if (space_.evidence(atom).count != certain) return true;
  return std::ranges::any_of(space_.statements(atom), [](const Statement& statement) {
    return statement.cause == 0 && statement.value.known();
  });
}

/// The term that has the base rate of an event's atom, or none.
AtomId Assembly::base_rate_of(Word event) {
  const AtomId atom = program_.has_rates() ? atom_of(event) : AtomId::none;
  const AtomId term = atom != AtomId::none ? program_.frame_terms(atom).base : AtomId::none;
  const TruthValue rate = term != AtomId::none ? space_.evidence(term) : TruthValue{};
  return rate.known() && rate.strength > 0 && rate.strength < 1 ? term : AtomId::none;
}

AtomId Assembly::base_rate_of_sole_condition(const Record& record) {
  const bool is_sole = record.rule()->has_sole_condition && !record.premises().empty() &&
                       record.schema().signs[0] == Sign::Holds;
  return is_sole ? base_rate_of(record.premises()[0]) : AtomId::none;
}

void Assembly::gather(Word event, Reasons& reasons, std::optional<std::uint32_t> shadowed) {
  reasons.clear();
  instances_.clear();
  const std::span<const std::uint32_t> positions = derivations_.of(event);
  for (const std::uint32_t position : positions) {
    const Record record = database_.record(position);
    if (record.schema().origin == Schema::Origin::Rule) {
      if (derivations_.applies(record, false)) instances_.push_back(record);
      continue;
    }
    const AtomId atom = grounding::stated_atom(record.premises()[0]);
    if (record.schema().origin == Schema::Origin::Estimate) {
      if (estimates_.value_of(atom).known()) reasons.estimate = atom;
    } else if (std::exchange(reasons.fact, atom) != atom &&
               std::ranges::count(reasons.statements, atom) == 0) {
      positions.size() > 1 && is_statement(atom) ? reasons.statements.push_back(atom)
                                                 : reasons.strict.push_back({{coins_.fact(atom)}});
    }
  }

  const bool has_rates = std::ranges::any_of(
      instances_, [](const Record& record) { return record.rule() != nullptr && record.rule()->is_rate; });
  const AtomId base_rate = has_rates ? base_rate_of(event) : AtomId::none;
  // Several calls may have derived one instance.
  std::ranges::stable_sort(instances_, {}, &Record::key);
  for (auto first = instances_.begin(); first != instances_.end();) {
    const auto last = std::find_if(first + 1, instances_.end(), [&](const Record& other) {
      return !other.schema().has_key || other.key() != first->key() ||
             other.rule()->alternative != first->rule()->alternative ||
             other.rule()->prevents != first->rule()->prevents;
    });
    add_instance(event, reasons, {std::exchange(first, last), last}, base_rate, shadowed);
  }
}

void Assembly::add_instance(Word event, Reasons& reasons, std::span<const Record> records, AtomId base_rate,
                            std::optional<std::uint32_t> shadowed) {
  const Record& record = records.front();
  const logic::Rule* rule = record.rule();
  Conjunction condition = condition_of(record, shadowed);
  Conjunctions ways;
  for (const Record& other : records.subspan(1)) {
    if (!std::ranges::is_permutation(other.premises(), record.premises()))
      ways.push_back(condition_of(other, shadowed));
  }
  if (!ways.empty()) {
    ways.push_back(condition);
    condition = {{builder_.any(0, ways)}};
  }

  const bool is_strict = rule == nullptr || rule->is_strict();
  if (base_rate != AtomId::none && rule != nullptr && rule->is_rate) {
    add_rate(event, reasons, record, condition, base_rate, shadowed);
    if (!is_strict) return;
  }
  // An And or an Or is known where its members are, even if it cannot hold.
  if (std::ranges::none_of(records, [&](const Record& one) { return derivations_.applies(one); })) return;
  reasons.has_rules = true;
  coins_.toss(record, condition);
  if (rule != nullptr && rule->prevents) {
    (is_strict ? reasons.strictly_against : reasons.against).push_back(std::move(condition));
    reasons.has_rate_against = reasons.has_rate_against || rule->is_rate;
  } else {
    (is_strict ? reasons.strict : reasons.causes).push_back(std::move(condition));
  }
  reasons.speaks_of_failing =
      reasons.speaks_of_failing || (rule != nullptr && (rule->prevents || rule->strength.strength == 0));
}

/// Beside a base rate, a rule adds its lift in log-odds. Where a sole condition with a base rate of its own
/// fails, it adds that of the rate which is then left, as deduction does.
void Assembly::add_rate(Word event, Reasons& reasons, const Record& record, Conjunction condition,
                        AtomId base_rate, std::optional<std::uint32_t> shadowed) {
  const logic::Rule& rule = *record.rule();
  const TruthValue base = space_.evidence(base_rate);
  const TruthValue rate{rule.prevents ? 1 - rule.strength.strength : rule.strength.strength,
                        rule.strength.count};
  AtomId condition_rate = base_rate_of_sole_condition(record);
  // A condition that follows from the consequence says nothing of it by failing.
  if (condition_rate != AtomId::none &&
      is_within(record.premises()[0], derivations_.components().of(index_of(event))))
    condition_rate = AtomId::none;
  if (condition_rate == AtomId::none && !derivations_.applies(record)) return;

  reasons.has_rules = reasons.speaks_of_failing = true;
  if (reasons.rates.empty())
    reasons.rates.push_back({.strength = derived_strength(base, space_.hash(base_rate), base_rate)});
  if (!rule.is_strict()) {
    condition.strength = rule.prevents ? derived_strength(rate, mix_hash(rule.key, 1), rule.statement)
                                       : coins_.strength_of(rule);
    reasons.rates.push_back(std::move(condition));
  }
  if (condition_rate == AtomId::none) return;
  const TruthValue common = space_.evidence(condition_rate);
  // Rates that do not fit together leave 0 or 1, which no other reason could outweigh.
  const double left = std::clamp(scalar::outside(common.strength, base.strength, rate.strength),
                                 scalar::least_doubt, 1 - scalar::least_doubt);
  const TruthValue otherwise{left, 1 / (1 / base.count + 1 / common.count + 1 / rate.count)};
  const std::uint64_t key = mix_hash(mix_hash(rule.key, space_.hash(base_rate)), space_.hash(condition_rate));
  reasons.rates.push_back(
      {{!premise_literal(record.premises()[0], shadowed)}, derived_strength(otherwise, key, rule.statement)});
}

StrengthId Assembly::derived_strength(TruthValue value, std::uint64_t key, AtomId origin) {
  const auto [entry, is_new] = derived_strengths_.try_emplace(key);
  if (is_new) entry->second = builder_.add_strength(value, key, origin);
  return entry->second;
}

bool Assembly::is_within(Word event, std::uint32_t component) {
  return !grounding::is_stated(event) && derivations_.components().of(index_of(event)) == component;
}

Literal Assembly::premise_literal(Word premise, std::optional<std::uint32_t> shadowed) {
  return shadowed && is_within(premise, *shadowed) ? shadow_of(premise) : literal_of(premise);
}

Conjunction Assembly::condition_of(const Record& record, std::optional<std::uint32_t> shadowed) {
  Conjunction condition;
  for (std::size_t place = 0; place < record.premises().size(); ++place) {
    const Sign sign = record.schema().signs[place];
    if (sign == Sign::Known) continue;
    const Literal literal = premise_literal(record.premises()[place], shadowed);
    condition.literals.push_back(sign == Sign::Holds ? literal : !literal);
  }
  return condition;
}

}  // namespace credence::assembly
