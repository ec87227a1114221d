// Outside loops the best proof is a plain minimum; within one, events become final in the order of their
// cost.
#include "credence/rules/ground/best_proofs.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <tuple>

namespace credence::ground {
namespace {

Proof proof_of_coin(const Strength& strength) {
  const auto [chance, count] = strength.value;
  return {.cost = chance >= 1 ? 0 : -std::log(chance), .doubt = strength.is_crisp() ? 1 / count : 0};
}

bool is_better(const Proof& left, const Proof& right) {
  return std::tie(left.cost, left.doubt) < std::tie(right.cost, right.doubt);
}

/// Adds a premise. What has no proof is ruled out by its surest missing premise.
void conjoin(Proof& proof, const Proof& premise) {
  if (proof.exists() == premise.exists()) {
    proof.doubt = proof.exists() ? proof.doubt + premise.doubt : std::min(proof.doubt, premise.doubt);
  } else if (proof.exists()) {
    proof.doubt = premise.doubt;
  }
  proof.cost += premise.cost;
  proof.is_bound = proof.is_bound && premise.is_bound && !(proof.uses_outcome && premise.uses_outcome);
  proof.uses_outcome = proof.uses_outcome || premise.uses_outcome;
}

}  // namespace

BestProofs::BestProofs(const Schedule& schedule)
    : schedule_(schedule),
      program_(schedule.program()),
      walk_(schedule),
      proofs_(program_.events.size()),
      is_final_(program_.events.size()) {}

Proof BestProofs::of(Literal literal) {
  reach(literal.event());
  return known(literal);
}

Proof BestProofs::through(EventId event, const Derivation& derivation) {
  reach(event);
  return extend(event, derivation);
}

void BestProofs::reach(EventId event) {
  walk_.reach(schedule_.component_of(event), [&](std::uint32_t component) { prove(component); });
}

Proof BestProofs::known(Literal literal) const {
  const Proof& proof = proofs_[index_of(literal.event())];
  if (!literal.is_negated()) return proof;
  return {.cost = -std::log(-std::expm1(-proof.cost)), .doubt = proof.doubt, .is_bound = false};
}

Proof BestProofs::extend(EventId event, const Derivation& derivation) const {
  Proof proof = proof_of_coin(program_[derivation.strength]);
  proof.derivation = program_.place_of(derivation);
  proof.is_bound = program_[event].kind == Event::Kind::Any;
  for (const Literal literal : program_.literals_of(derivation)) {
    const bool is_circular = schedule_.component_of(literal.event()) == schedule_.component_of(event);
    conjoin(proof, literal.is_negated() && is_circular ? Proof{.cost = 0} : known(literal));
    proof.is_bound = proof.is_bound && !literal.is_negated();
  }
  return proof;
}

Proof BestProofs::of_outcome(EventId outcome) const {
  const Choice& choice = program_.choices[program_[outcome].first];
  Strength strength{{0, certain}};
  if (choice.table == Choice::no_table) {
    strength = program_[program_.strength_of(outcome)];
  } else {
    const std::vector<double>& rows = program_.tables[choice.table].rows;
    for (std::size_t cell = index_of(outcome) - index_of(choice.first_outcome); cell < rows.size();
         cell += choice.size)
      strength.value.strength = std::max(strength.value.strength, rows[cell]);
  }
  Proof proof = proof_of_coin(strength);
  proof.uses_outcome = true;
  proof.is_bound = choice.table == Choice::no_table;
  return proof;
}

void BestProofs::prove(std::uint32_t component) {
  const auto members = schedule_.components().members(component);
  const EventId first{members.front()};
  if (program_[first].kind == Event::Kind::Outcome) {
    proofs_[members.front()] = of_outcome(first);
    return;
  }
  if (schedule_.components().is_loop(component)) {
    prove_loop(component);
  } else {
    for (const Derivation& derivation : program_.derivations_of(program_[first])) {
      const Proof proof = extend(first, derivation);
      if (proof.exists() && is_better(proof, proofs_[members.front()])) proofs_[members.front()] = proof;
    }
  }
  // The members without a proof fail together, and only if each of their derivations does.
  double doubt = 0;
  for (const std::uint32_t member : members) {
    if (proofs_[member].exists()) continue;
    for (const Derivation& derivation : program_.derivations_of(program_.events[member]))
      doubt += extend(EventId{member}, derivation).doubt;
  }
  for (const std::uint32_t member : members) {
    if (!proofs_[member].exists()) proofs_[member].doubt = doubt;
  }
}

void BestProofs::prove_loop(std::uint32_t component) {
  using Candidate = std::tuple<double, double, std::uint32_t>;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
  const auto offer = [&](std::uint32_t head, const Derivation& derivation) {
    poll_.step();
    if (is_final_[head]) return;
    const Proof proof = extend(EventId{head}, derivation);
    if (!proof.exists() || !is_better(proof, proofs_[head])) return;
    proofs_[head] = proof;
    candidates.emplace(proof.cost, proof.doubt, head);
  };
  const auto is_awaited = [&](Literal literal) {
    return !literal.is_negated() && schedule_.component_of(literal.event()) == component &&
           !is_final_[index_of(literal.event())];
  };
  // A derivation waits for one premise at a time, from its last literal down.
  const auto advance = [&](std::uint32_t head, std::uint32_t place) {
    const auto literals = program_.literals_of(program_.derivations[place]);
    std::uint32_t& waiting = waiting_[place];
    while (waiting > 0 && !is_awaited(literals[waiting - 1])) --waiting;
    if (waiting == 0) offer(head, program_.derivations[place]);
  };

  waiting_.resize(program_.derivations.size());
  for (const std::uint32_t member : schedule_.components().members(component)) {
    for (const Derivation& derivation : program_.derivations_of(program_.events[member])) {
      waiting_[program_.place_of(derivation)] = derivation.literal_count;
      advance(member, program_.place_of(derivation));
    }
  }
  while (!candidates.empty()) {
    const std::uint32_t event = std::get<2>(candidates.top());
    candidates.pop();
    if (is_final_[event]) continue;
    is_final_[event] = true;
    for (const std::uint32_t reader : schedule_.readers(event)) {
      if (waiting_[reader] > 0) advance(schedule_.head_of(reader), reader);
    }
  }
}

}  // namespace credence::ground
