#include "worlds/derivations.hpp"

#include <algorithm>
#include <utility>

namespace credence::assembly {
namespace {

using grounding::Schema;
using grounding::Sign;

bool is_derived(Word event) { return !grounding::is_stated(event) && event > grounding::always_event; }

}  // namespace

Derivations::Derivations(const grounding::Database& database, const Loops& loops,
                         const EstimateOf& estimate_of,
                         const std::function<bool(Word, const Record&)>& speaks_by_failing)
    : database_(database),
      loops_(loops),
      estimate_of_(estimate_of),
      speaks_by_failing_(speaks_by_failing),
      by_event_(database.event_limit(),
                [&](const auto& add) {
                  database.for_each_record(
                      [&](Word event, std::uint32_t position) { add(index_of(event), position); });
                }),
      statuses_(database.event_limit()) {
  statuses_[index_of(grounding::always_event)] = Status::Possible;
  // A record comes after the first one of each premise, so one pass does it all unless that one did not
  // apply.
  for (bool is_due = true; std::exchange(is_due, false);) {
    bool has_skipped = false;
    database.for_each_record([&](Word event, std::uint32_t position) {
      Status& status = statuses_[index_of(event)];
      if (status == Status::Possible) return;
      const Status found = status_from(event, database.record(position));
      is_due = is_due || (has_skipped && found > status);
      has_skipped = has_skipped || found != Status::Possible;
      status = std::max(status, found);
    });
  }
}

std::span<const std::uint32_t> Derivations::of(Word event) const {
  const auto found = regrouped_.empty() ? regrouped_.end() : regrouped_.find(event);
  return found != regrouped_.end() ? found->second : by_event_[index_of(event)];
}

Derivations::Status Derivations::status_of(Word event) const {
  if (!grounding::is_stated(event)) return statuses_[index_of(event)];
  const TruthValue evidence = database_.values().space().evidence(grounding::stated_atom(event));
  return evidence.known() && evidence.strength == 0 ? Status::Impossible : Status::Possible;
}

bool Derivations::is_known(Word event) const {
  return grounding::is_stated(event) || status_of(event) != Status::Unknown;
}

bool Derivations::applies(const Record& record, bool may_hold) const {
  return std::ranges::equal(record.schema().signs, record.premises(), [&](Sign sign, Word premise) {
    return sign == Sign::Absent ||
           (sign == Sign::Holds && may_hold ? status_of(premise) == Status::Possible : is_known(premise));
  });
}

Derivations::Status Derivations::status_from(Word event, const Record& record) const {
  if (record.schema().origin == Schema::Origin::Fact) return status_of(record.premises()[0]);
  if (record.schema().origin == Schema::Origin::Estimate) {
    const TruthValue estimate = estimate_of_(grounding::stated_atom(record.premises()[0]));
    return !estimate.known()        ? Status::Unknown
           : estimate.strength == 0 ? Status::Impossible
                                    : Status::Possible;
  }
  const logic::Rule* rule = record.rule();
  if (applies(record))
    return rule != nullptr && rule->strength.strength == 0 ? Status::Impossible : Status::Possible;
  if (!applies(record, false)) return Status::Unknown;
  // An And or an Or of known facts is known, but a rule whose condition is false says nothing.
  if (rule == nullptr || !rule->concludes) return Status::Impossible;
  return speaks_by_failing_(event, record) ? Status::Possible : Status::Unknown;
}

/// The one derived event that a strict rule's condition is, where all else in it has strength 1.
std::optional<Word> Derivations::sole_condition(const Record& record) const {
  const logic::Rule* rule = record.rule();
  if (rule == nullptr || !rule->is_strict() || rule->prevents) return std::nullopt;
  std::optional<Word> sole;
  for (std::size_t place = 0; place < record.premises().size(); ++place) {
    const Word premise = record.premises()[place];
    if (record.schema().signs[place] != Sign::Holds) return std::nullopt;
    if (!is_derived(premise)
            ? database_.is_sure(premise)
            : database_.place_of(premise).derived != nullptr && database_.place_of(premise).derived->is_crisp)
      continue;
    if (!is_derived(premise) || (sole && sole != premise)) return std::nullopt;
    sole = premise;
  }
  return sole;
}

void Derivations::merge_equivalent_facts() {
  const Components equivalent(Lists(database_.event_limit(), [&](const auto& add) {
    database_.for_each_record([&](Word event, std::uint32_t position) {
      if (const std::optional<Word> condition = sole_condition(database_.record(position)))
        add(index_of(event), static_cast<std::uint32_t>(*condition));
    });
  }));
  const auto is_fact = [&](std::uint32_t position) {
    return database_.record(position).schema().origin == Schema::Origin::Fact;
  };
  for (std::size_t group = 0; group < equivalent.size(); ++group) {
    if (!equivalent.is_loop(group)) continue;
    const std::span<const std::uint32_t> members = equivalent.members(group);
    const auto leader = std::ranges::find_if(
        members, [&](std::uint32_t member) { return std::ranges::any_of(by_event_[member], is_fact); });
    if (leader == members.end()) continue;

    std::vector<std::uint32_t> pooled;
    for (const std::uint32_t member : members) {
      std::vector<std::uint32_t>& kept = regrouped_[Word{member}];
      for (const std::uint32_t position : by_event_[member]) {
        const Record record = database_.record(position);
        const std::optional<Word> condition = sole_condition(record);
        if (condition && equivalent.of(index_of(*condition)) == group) {
          if (member != *leader) kept.push_back(position);
        } else {
          (record.schema().origin == Schema::Origin::Estimate ? kept : pooled).push_back(position);
        }
      }
    }
    std::ranges::copy(pooled, std::back_inserter(regrouped_[Word{*leader}]));
  }
  components_.reset();
}

std::vector<AtomId> Derivations::negations_in_loops() {
  std::vector<AtomId> statements;
  database_.for_each_record([&](Word event, std::uint32_t position) {
    const Record record = database_.record(position);
    const logic::Rule* rule = record.rule();
    // A loop through PLN is cut, and so leaves nothing open.
    if (rule == nullptr || rule->strength.strength == 0 || loops_.next_event.contains(event)) return;
    for (std::size_t place = 0; place < record.premises().size(); ++place) {
      const Word premise = record.premises()[place];
      const Sign sign = record.schema().signs[place];
      if (!is_derived(premise) || sign == Sign::Known || (sign == Sign::Holds && !rule->prevents)) continue;
      const bool is_in_loop = components().of(index_of(premise)) == components().of(index_of(event));
      if (is_in_loop && applies(record) && std::ranges::count(statements, rule->statement) == 0)
        statements.push_back(rule->statement);
    }
  });
  return statements;
}

const Components& Derivations::components() {
  if (!components_) {
    components_.emplace(Lists::each_of(database_.event_limit(), [&](std::size_t event, const auto& add) {
      if (const auto next = loops_.next_event.find(static_cast<Word>(event)); next != loops_.next_event.end())
        add(static_cast<std::uint32_t>(next->second));
      for (const std::uint32_t position : of(static_cast<Word>(event))) {
        for (const Word premise : database_.record(position).premises()) {
          if (is_derived(premise)) add(static_cast<std::uint32_t>(premise));
        }
      }
    }));
  }
  return *components_;
}

}  // namespace credence::assembly
