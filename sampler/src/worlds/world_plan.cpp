// Lays the components out in order. Where the well-founded model has two sides, each gets steps of its own.
#include "world_plan.hpp"

#include <algorithm>

#include "credence/atomspace/hash.hpp"
#include "signatures.hpp"

namespace credence::worlds {
namespace {

template <class Items>
std::uint32_t size_of(const Items& items) {
  return static_cast<std::uint32_t>(items.size());
}

}  // namespace

using ground::Side;

WorldPlanner::WorldPlanner(const ground::Schedule& schedule)
    : schedule_(schedule),
      program_(schedule.program()),
      walk_(schedule),
      sources_(program_),
      slots_(program_.events.size(), {no_slot, no_slot}),
      bases_(schedule.components().size()),
      coin_keys_(program_.derivations.size()) {}

std::uint32_t WorldPlanner::add(ground::Literal literal) {
  walk_.reach(schedule_.component_of(literal.event()),
              [&](std::uint32_t component) { add_component(component); });
  give_slot(literal.event());
  // What is left open counts as false, so its negation holds.
  return input_of(literal, literal.is_negated() ? Side::Possible : Side::True);
}

/// A fact with one reader needs no slot: the reader tosses its coin.
bool WorldPlanner::is_lone_coin(ground::EventId id) const {
  const ground::Event& event = program_[id];
  return event.kind == ground::Event::Kind::Any && event.count == 1 && schedule_.fan_out(id) <= 1 &&
         program_.derivations[event.first].literal_count == 0;
}

void WorldPlanner::give_slot(ground::EventId event) {
  auto& slots = slots_[index_of(event)];
  if (slots[0] != no_slot) return;
  slots.fill(plan_.slot_count++);
  add_event(static_cast<std::uint32_t>(event), Side::True);
}

/// A negation reads the other side, which stays as it is while this one grows.
bool WorldPlanner::is_inner(ground::Literal literal, std::uint32_t head) const {
  return !literal.is_negated() && schedule_.component_of(literal.event()) == schedule_.components().of(head);
}

std::uint32_t WorldPlanner::input_of(ground::Literal literal, Side side) const {
  const auto& slots = slots_[index_of(literal.event())];
  return literal.is_negated() ? 2 * slots[index_of(!side)] + 1 : 2 * slots[index_of(side)];
}

void WorldPlanner::add_component(std::uint32_t component) {
  const auto members = schedule_.components().members(component);
  const ground::EventId first{members.front()};
  if (program_[first].kind == ground::Event::Kind::Outcome) {
    if (slots_[members.front()][0] == no_slot) add_choice(program_.choices[program_[first].first]);
    return;
  }
  bool has_two_sides = schedule_.has_negative_loop(component);
  Basis& basis = bases_[component];
  for (const std::uint32_t member : members) {
    name_coins(program_.events[member]);
    for (const ground::Derivation& derivation : program_.derivations_of(program_.events[member])) {
      if (program_[derivation.strength].varies()) basis = std::max(basis, Basis::Varying);
      for (const ground::Literal literal : program_.literals_of(derivation)) {
        // Only a coin that must hold can be tossed by its reader.
        if (literal.is_negated() && is_lone_coin(literal.event())) give_slot(literal.event());
        const auto& slots = slots_[index_of(literal.event())];
        has_two_sides = has_two_sides || slots[0] != slots[1];
        basis = std::max(basis, basis_of(literal.event()));
      }
    }
  }
  if (is_lone_coin(first)) return;

  const std::uint32_t size = size_of(members);
  for (std::uint32_t place = 0; place < size; ++place)
    slots_[members[place]] = {plan_.slot_count + place,
                              plan_.slot_count + place + (has_two_sides ? size : 0)};
  plan_.slot_count += has_two_sides ? 2 * size : size;
  const bool is_loop = schedule_.components().is_loop(component);
  if (is_loop && has_two_sides) plan_.steps.push_back({.kind = WorldPlan::Step::Kind::Alternate});
  for (const Side side : {Side::Possible, Side::True}) {
    if (side == Side::True || has_two_sides)
      is_loop ? add_loop(component, side) : add_event(members.front(), side);
  }
}

/// A coin's key does not depend on the order of the derivations. Those that are alike are numbered.
void WorldPlanner::name_coins(const ground::Event& event) {
  names_.clear();
  for (const ground::Derivation& derivation : program_.derivations_of(event)) {
    if (derivation.strength != ground::StrengthId::sure)
      names_.emplace_back(name_of(program_, derivation), program_.place_of(derivation));
  }
  std::ranges::sort(names_);
  std::uint64_t alike = 0;
  for (std::size_t place = 0; place < names_.size(); ++place) {
    alike = place > 0 && names_[place].first == names_[place - 1].first ? alike + 1 : 0;
    coin_keys_[names_[place].second] = mix_hash(mix_hash(event.key, alike), names_[place].first);
  }
}

void WorldPlanner::add_coin(std::uint64_t key, ground::StrengthId strength) {
  const double chance = program_[strength].value.strength;
  const std::uint32_t source = sources_.add(strength);
  plan_.coins.push_back(
      {key, static_cast<float>(chance),
       source == DrawnStrengths::none ? source : 2 * source + (is_kept_as_complement(chance) ? 1 : 0)});
}

void WorldPlanner::add_choice(const ground::Choice& choice) {
  plan_.steps.push_back({plan_.slot_count, size_of(plan_.coins), choice.size, WorldPlan::Step::Kind::Choice});
  Basis basis = Basis::Table;
  if (choice.table == ground::Choice::no_table) {
    const auto strengths =
        std::span(program_.strengths).subspan(index_of(choice.first_strength), choice.size);
    basis = std::ranges::any_of(strengths, &ground::Strength::varies) ? Basis::Varying : Basis::Fixed;
  }
  for (std::size_t outcome = index_of(choice.first_outcome);
       outcome < index_of(choice.first_outcome) + choice.size; ++outcome) {
    add_coin(program_[choice.first_outcome].key,
             basis == Basis::Table ? ground::StrengthId::sure
                                   : program_.strength_of(static_cast<ground::EventId>(outcome)));
    slots_[outcome].fill(plan_.slot_count++);
    bases_[schedule_.components().of(outcome)] = basis;
  }
}

void WorldPlanner::add_event(std::uint32_t place, Side side) {
  const ground::Event& event = program_.events[place];
  const bool is_logistic = event.kind == ground::Event::Kind::Logistic;
  const std::uint32_t first = size_of(plan_.terms);
  for (const ground::Derivation& derivation : program_.derivations_of(event)) {
    const auto reads_loop = [&](ground::Literal literal) { return is_inner(literal, place); };
    if (is_logistic || std::ranges::none_of(program_.literals_of(derivation), reads_loop))
      add_term(place, derivation, program_.lowers(event, derivation) ? !side : side);
  }
  plan_.steps.push_back({slots_[place][index_of(side)], first, size_of(plan_.terms) - first,
                         is_logistic ? WorldPlan::Step::Kind::Logistic : WorldPlan::Step::Kind::Any});
}

std::uint32_t WorldPlanner::add_term(std::uint32_t head, const ground::Derivation& derivation, Side side) {
  const ground::Event& event = program_.events[head];
  const bool is_logistic = event.kind == ground::Event::Kind::Logistic;
  poll_.step();
  WorldPlan::Term term{.first_coin = size_of(plan_.coins), .first_input = size_of(plan_.inputs)};
  const auto toss = [&](const ground::Derivation& owner) {
    if (program_.chance_of(owner) < 1) add_coin(coin_keys_[program_.place_of(owner)], owner.strength);
  };
  is_logistic ? add_coin(event.key, derivation.strength) : toss(derivation);
  for (const ground::Literal literal : program_.literals_of(derivation)) {
    if (slots_[index_of(literal.event())][0] == no_slot) {
      toss(program_.derivations[program_[literal.event()].first]);
    } else if (is_logistic || !is_inner(literal, head)) {
      plan_.inputs.push_back(input_of(literal, side));
    }
  }
  term.coin_count = size_of(plan_.coins) - term.first_coin;
  term.input_count = size_of(plan_.inputs) - term.first_input;
  for (const ground::Literal literal : program_.literals_of(derivation)) {
    if (!is_logistic && is_inner(literal, head)) plan_.inputs.push_back(input_of(literal, side));
  }
  term.inner_count = size_of(plan_.inputs) - term.first_input - term.input_count;
  plan_.terms.push_back(term);
  return size_of(plan_.terms) - 1;
}

void WorldPlanner::add_loop(std::uint32_t component, Side side) {
  const auto members = schedule_.components().members(component);
  const std::uint32_t first_slot = slots_[members.front()][index_of(side)];
  plan_.steps.push_back({first_slot, size_of(plan_.readers), size_of(members), WorldPlan::Step::Kind::Loop});
  for (const std::uint32_t member : members) add_event(member, side);

  terms_.resize(program_.derivations.size());
  const std::uint32_t first_term = size_of(plan_.terms);
  const std::uint32_t first_link = size_of(plan_.simple_links);
  for (const std::uint32_t member : members) {
    plan_.readers.push_back({size_of(plan_.simple_links), size_of(plan_.complex_links)});
    for (const std::uint32_t reader : schedule_.readers(member)) {
      const std::uint32_t head = schedule_.head_of(reader);
      const std::uint32_t target = slots_[head][index_of(side)] - first_slot;
      if (program_.events[head].kind == ground::Event::Kind::Logistic) {
        plan_.complex_links.push_back({target, 0});
        continue;
      }
      if (terms_[reader] <= first_term)
        terms_[reader] = add_term(head, program_.derivations[reader], side) + 1;
      const WorldPlan::Term& term = plan_.terms[terms_[reader] - 1];
      if (term.inner_count > 1) {
        plan_.complex_links.push_back({target, terms_[reader] - 1});
      } else if (term.inner_count == 1 &&
                 plan_.inputs[term.first_input + term.input_count] == 2 * slots_[member][index_of(side)]) {
        plan_.simple_links.push_back({target, terms_[reader] - 1});
      }
    }
  }
  plan_.readers.push_back({size_of(plan_.simple_links), size_of(plan_.complex_links)});
  plan_.most_simple_links = std::max(plan_.most_simple_links, size_of(plan_.simple_links) - first_link);
}

}  // namespace credence::worlds
