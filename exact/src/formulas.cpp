// From derivations to diagrams.
#include "formulas.hpp"

#include <algorithm>
#include <limits>
#include <queue>
#include <utility>

#include "credence/atomspace/hash.hpp"

namespace credence::exact {

using ground::Derivation;
using ground::Event;
using ground::EventId;
using ground::Literal;
using ground::Side;

Formulas::Formulas(const ground::Schedule& schedule, Forms& forms, Circuit& circuit,
                   const tuning::Budget& budget, const RunControl& control)
    : schedule_(schedule),
      program_(schedule.program()),
      forms_(forms),
      circuit_(circuit),
      budget_(budget),
      credit_(budget.steps),
      steps_at_risk_(budget.steps_at_risk),
      diagrams_(circuit, budget.nodes, control),
      walk_(schedule),
      events_(program_.events.size(), {Diagram::none, Diagram::none}),
      coins_(program_.derivations.size(), Diagram::none),
      forks_(program_.choices.size()),
      is_variable_(program_.events.size()),
      is_queued_(program_.events.size()) {}

/// Half of the credit is held back, so that one hard event does not starve the easy ones after it.
template <class Build>
bool Formulas::attempt(const Build& build) {
  const std::int64_t at_risk = std::max(steps_at_risk_, tuning::least_steps_at_risk);
  may_earn_ = is_repeated_ ? at_risk : std::numeric_limits<std::int64_t>::max();
  diagrams_.set_credit(credit_ - credit_ / 2);
  credit_ /= 2;
  build();
  credit_ += std::max<std::int64_t>(diagrams_.credit(), 0);
  if (!diagrams_.is_exhausted()) return true;
  if (is_repeated_) steps_at_risk_ = may_earn_;
  // Where all must be exact, one failure settles the outcome. So what follows gets only a brief effort.
  credit_ = std::min(credit_, tuning::brief.steps);
  steps_at_risk_ = std::min(steps_at_risk_, tuning::brief.steps_at_risk);
  return false;
}

void Formulas::earn(std::size_t literals) {
  if (diagrams_.is_exhausted()) return;
  const auto earned =
      std::min(budget_.steps_per_literal * static_cast<std::int64_t>(literals + 1), may_earn_);
  may_earn_ -= earned;
  diagrams_.set_credit(diagrams_.credit() + earned);
}

void Formulas::compile(std::uint32_t component) {
  reach(component);
  for (const std::uint32_t member : schedule_.components().members(component)) {
    if (at(member, Side::True) == Diagram::none) return;
    forms_.events[member].wire = diagrams_.wire_of(at(member, Side::True));
    forms_.events[member].is_open = at(member, Side::True) != at(member, Side::Possible);
  }
}

std::optional<Wire> Formulas::conjunction(std::span<const Literal> literals) {
  for (const Literal literal : literals) {
    reach(schedule_.component_of(literal.event()));
    if (!has_diagram(static_cast<std::uint32_t>(literal.event()))) return std::nullopt;
  }
  Diagram all = Diagram::never;
  is_repeated_ = false;
  const bool fits = attempt([&] {
    earn(literals.size());
    terms_.clear();
    // What is left open counts as false, so its negation holds.
    for (const Literal literal : literals)
      terms_.push_back(of_literal(literal, literal.is_negated() ? Side::Possible : Side::True));
    all = diagrams_.all(terms_);
  });
  return fits ? std::optional(diagrams_.wire_of(all)) : std::nullopt;
}

void Formulas::reach(std::uint32_t root) {
  const auto is_variable = [&](std::uint32_t component) {
    const std::uint32_t event = schedule_.components().members(component).front();
    return forms_.events[event].is_module || program_.events[event].kind == Event::Kind::Outcome;
  };
  walk_.reach(
      root, [&](std::uint32_t component) { build(component); }, is_variable);
}

bool Formulas::has_diagram(std::uint32_t event) const {
  const Form& form = forms_.events[event];
  return events_[event][0] != Diagram::none || form.is_module ||
         program_.events[event].kind == Event::Kind::Outcome;
}

void Formulas::build(std::uint32_t component) {
  const auto members = schedule_.components().members(component);
  bool has_two_sides = schedule_.has_negative_loop(component);
  for (const std::uint32_t member : members) {
    for (const std::uint32_t premise : schedule_.premises(member)) {
      if (!has_diagram(premise) && schedule_.components().of(premise) != component) return;
      has_two_sides = has_two_sides || forms_.events[premise].is_open;
    }
  }
  is_repeated_ = has_two_sides || schedule_.components().is_loop(component);
  for (const std::uint32_t member : members) events_[member].fill(Diagram::never);
  const bool fits = attempt([&] {
    if (!has_two_sides) {
      close(component, Side::True);
      return;
    }
    do {
      for (const std::uint32_t member : members) at(member, Side::Possible) = Diagram::never;
      close(component, Side::Possible);
    } while (close(component, Side::True));
  });
  for (const std::uint32_t member : members) {
    if (!has_two_sides) at(member, Side::Possible) = at(member, Side::True);
    if (!fits) events_[member].fill(Diagram::none);
  }
  if (!thresholds_.empty()) thresholds_ = {};
}

/// Grows one side to its least fixed point, breadth first. Gives whether it grew within the budget.
bool Formulas::close(std::uint32_t component, Side side) {
  const auto members = schedule_.components().members(component);
  if (!schedule_.components().is_loop(component)) {
    at(members.front(), side) = of_event(members.front(), side);
    return false;
  }
  std::queue<std::uint32_t> grown;
  const auto add = [&](std::uint32_t event, Diagram reason) {
    const Diagram before = at(event, side);
    at(event, side) = diagrams_.either(before, reason);
    if (at(event, side) == before || is_queued_[event]) return;
    is_queued_[event] = true;
    grown.push(event);
  };
  std::vector<Diagram> starts;
  for (const std::uint32_t member : members) starts.push_back(of_event(member, side));
  for (std::size_t place = 0; place < members.size(); ++place) add(members[place], starts[place]);
  const bool has_grown = !grown.empty();
  for (; !grown.empty() && !diagrams_.is_exhausted(); grown.pop()) {
    is_queued_[grown.front()] = false;
    for (const std::uint32_t reader : schedule_.readers(grown.front())) {
      const std::uint32_t head = schedule_.head_of(reader);
      add(head, program_.events[head].kind == Event::Kind::Any
                    ? of_derivation(program_.derivations[reader], true, side)
                    : of_logistic(head, side));
    }
  }
  return has_grown && !diagrams_.is_exhausted();
}

Diagram Formulas::of_literal(Literal literal, Side side) {
  const std::size_t event = index_of(literal.event());
  const Form& form = forms_[literal];
  // A module may have a diagram of its own making. Its readers see one variable in its place.
  if (form.is_module && !is_variable_[event]) {
    is_variable_[event] = true;
    events_[event].fill(diagrams_.variable(*form.wire));
  }
  if (at(event, side) == Diagram::none) events_[event].fill(of_outcome(literal.event()));
  return literal.is_negated() ? !at(event, !side) : at(event, side);
}

Diagram Formulas::of_outcome(EventId outcome) {
  const std::uint32_t choice = program_[outcome].first;
  const ChoiceTree& tree = *forms_.choices[choice];
  std::vector<Diagram>& forks = forks_[choice];
  if (forks.empty()) {
    forks.resize(tree.fork_limit());
    for (std::size_t fork = forks.size() - 1; fork > 0; --fork)
      forks[fork] = diagrams_.variable(tree.chance_at(fork));
  }
  Diagram path = Diagram::always;
  tree.for_each_turn(index_of(outcome) - index_of(program_.choices[choice].first_outcome),
                     [&](std::size_t fork, bool turns_right) {
                       path = diagrams_.above(turns_right ? !forks[fork] : forks[fork], path);
                     });
  return path;
}

Diagram Formulas::of_derivation(const Derivation& derivation, bool has_coin, Side side) {
  const auto literals = program_.literals_of(derivation);
  const auto fails = [&](Literal literal) {
    return !literal.is_negated() && at(index_of(literal.event()), side) == Diagram::never;
  };
  // No variable takes its place in the order before it can matter.
  if (std::ranges::any_of(literals, fails) || diagrams_.is_exhausted()) return Diagram::never;

  Diagram& coin = coins_[program_.place_of(derivation)];
  if (coin == Diagram::none) earn(literals.size());
  if (!diagrams_.step()) return Diagram::never;
  factors_.clear();
  for (const Literal literal : literals) {
    if (!forms_[literal].is_private) factors_.push_back(of_literal(literal, side));
  }
  const Diagram premises = diagrams_.all(factors_);
  if (coin == Diagram::none) {
    Wire chance = has_coin ? circuit_.strength(derivation.strength) : one;
    for (const Literal literal : literals) {
      if (forms_[literal].is_private) chance = circuit_.both(forms_.wire_of(literal), chance);
    }
    coin = diagrams_.variable(chance, premises);
  }
  return diagrams_.both(coin, premises);
}

Diagram Formulas::of_event(std::uint32_t event, Side side) {
  if (program_.events[event].kind == Event::Kind::Logistic) return of_logistic(event, side);
  terms_.clear();
  for (const Derivation& derivation : program_.derivations_of(program_.events[event]))
    terms_.push_back(!of_derivation(derivation, true, side));
  return !diagrams_.all(terms_);
}

/// Splits the worlds by the sum that they give. Terms of one rule have one strength, so n of them give n + 1
/// sums.
Diagram Formulas::of_logistic(std::uint32_t place, Side side) {
  const Event& event = program_.events[place];
  const auto derivations = program_.derivations_of(event);
  std::vector<std::pair<Diagram, const Derivation*>> terms;
  for (const Derivation& term : derivations.subspan(1))
    terms.emplace_back(of_derivation(term, false, program_.lowers(event, term) ? !side : side), &term);
  std::ranges::stable_sort(terms, {}, [&](const auto& term) { return diagrams_.rank(term.first); });

  Thresholds& thresholds = thresholds_[place];
  const Wire base = circuit_.strength(derivations.front().strength);
  thresholds.chances.emplace(0, base);
  std::map<SumKey, Diagram> cases{{0, Diagram::always}};
  for (const auto& [condition, term] : terms) {
    std::map<SumKey, Diagram> next;
    const auto add = [&](SumKey sum, Diagram worlds) {
      // Every evaluation must meet the same sums, though a term may hold only in a later one.
      if (worlds != Diagram::never || is_repeated_) next[sum] = diagrams_.either(next[sum], worlds);
    };
    for (const auto& [sum, worlds] : cases) {
      if (!diagrams_.step()) return Diagram::never;
      const SumKey shifted = sum + mix_hash(1, index_of(term->strength));
      if (term->literal_count > 0) add(sum, diagrams_.both(worlds, !condition));
      add(shifted, diagrams_.both(worlds, condition));
      if (!next.contains(shifted) || thresholds.chances.contains(shifted)) continue;
      thresholds.chances[shifted] =
          circuit_.add(Gate::Kind::Shift, thresholds.chances[sum], circuit_.strength(term->strength), base);
    }
    cases = std::move(next);
  }

  if (thresholds.rising.empty()) {
    for (const auto& entry : cases) thresholds.rising.emplace_back(entry.first, Diagram::none);
    std::ranges::stable_sort(thresholds.rising, {}, [&](const auto& entry) {
      const Chance chance = circuit_[thresholds.chances[entry.first]];
      return chance.yes / chance.no;
    });
    const Diagram neighbour = terms.empty() ? Diagram::always : terms.back().first;
    for (auto entry = thresholds.rising.begin(); entry != thresholds.rising.end(); ++entry) {
      Wire chance = thresholds.chances[entry->first];
      if (entry + 1 != thresholds.rising.end())
        chance = circuit_.add(Gate::Kind::Ratio, chance, thresholds.chances[entry[1].first]);
      entry->second = diagrams_.variable(chance, neighbour);
    }
  }
  Diagram holds = Diagram::never;
  for (const auto& [sum, is_below] : thresholds.rising)
    holds = diagrams_.both(is_below, diagrams_.either(cases[sum], holds));
  return holds;
}

}  // namespace credence::exact
