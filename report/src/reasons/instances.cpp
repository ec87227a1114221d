// Depth-first searches that pass through the events without an atom, and meet each of those once.
#include "reasons/instances.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace credence {

using ground::Literal;

Instances::Instances(const AtomSpace& space, const Worlds& worlds, const RunControl& control)
    : worlds_(worlds), program_(worlds.program), control_(control), literal_of_atom_(space.id_limit()) {
  // An atom's statement alone may have an event too, which comes later than that of all its reasons.
  for (std::size_t event = worlds.atom_of_event.size(); event-- > 0;)
    literal_of_atom_[index_of(worlds.atom_of_event[event])] = Literal(static_cast<ground::EventId>(event));
  for (const std::vector<GroundAtom>* atoms : {&worlds.premises, &worlds.atoms}) {
    for (const GroundAtom& one : *atoms) literal_of_atom_[index_of(one.atom)] = one.literal;
  }
}

std::optional<Literal> Instances::literal_of(AtomId atom) const {
  return index_of(atom) < literal_of_atom_.size() ? literal_of_atom_[index_of(atom)] : std::nullopt;
}

AtomId Instances::owner_of_coin(Literal literal) const {
  if (literal.is_negated() || atom_of(literal) != AtomId::none) return AtomId::none;
  const ground::Event& event = program_[literal.event()];
  if (event.kind == ground::Event::Kind::Outcome)
    return worlds_.origin_of_strength[index_of(program_.strength_of(literal.event()))];
  const bool is_coin = event.count == 1 && program_.derivations[event.first].literal_count == 0;
  return is_coin ? worlds_.origin_of_strength[index_of(program_.derivations[event.first].strength)]
                 : AtomId::none;
}

AtomId Instances::statement_of(const ground::Derivation& derivation) const {
  AtomId statement = worlds_.origin_of_strength[index_of(derivation.strength)];
  for (const Literal literal : program_.literals_of(derivation)) {
    if (statement == AtomId::none) statement = owner_of_coin(literal);
  }
  return statement;
}

bool Instances::is_passage(const ground::Derivation& derivation, AtomId atom) const {
  std::size_t parts = 0;
  for (const Literal literal : program_.literals_of(derivation)) {
    if (atom_of(literal) != AtomId::none && atom_of(literal) != atom) return false;
    if (atom_of(literal) == AtomId::none && !literal.is_negated()) ++parts;
  }
  const AtomId statement = statement_of(derivation);
  return parts <= 1 && (statement == AtomId::none || statement == atom);
}

std::vector<Instance> Instances::of_constraints() const {
  for (std::size_t place = 0; place < worlds_.observations.size(); ++place) {
    const Literal violated = !program_.observations[place];
    if (worlds_.observations[place].atom == AtomId::none) return of(violated, atom_of(violated));
  }
  return {};
}

std::vector<std::uint32_t> Instances::choices_of(AtomId atom) const {
  std::set<std::uint32_t> choices;
  std::set<Literal> seen;
  for (std::vector<Literal> waiting{literal_of(atom).value_or(ground::never)}; !waiting.empty();) {
    const Literal literal = waiting.back();
    waiting.pop_back();
    const bool is_own = atom_of(literal) == atom || atom_of(literal) == AtomId::none;
    if (literal.is_negated() || !is_own || !seen.insert(literal).second) continue;
    const ground::Event& event = program_[literal.event()];
    if (event.kind == ground::Event::Kind::Outcome) choices.insert(event.first);
    for (const ground::Derivation& derivation : program_.derivations_of(event))
      std::ranges::copy(program_.literals_of(derivation), std::back_inserter(waiting));
  }
  return {choices.begin(), choices.end()};
}

std::vector<Instance> Instances::of(Literal holds, AtomId atom) const {
  using Effect = Explanation::Step::Effect;
  struct Visit {
    Literal literal;  ///< negated where the event counts against the atom
    bool is_whole;
  };

  std::vector<Instance> found;
  std::vector<Visit> waiting{{holds, true}};
  std::set<Literal> seen;
  while (!waiting.empty()) {
    const auto [literal, is_whole] = waiting.back();
    waiting.pop_back();
    if (!seen.insert(literal).second) continue;
    const ground::Event& event = program_[literal.event()];
    const bool is_logistic = event.kind == ground::Event::Kind::Logistic;
    const bool is_sole = is_whole && event.count == 1 && !is_logistic && !literal.is_negated();
    for (const ground::Derivation& derivation : program_.derivations_of(event)) {
      if (!is_logistic && is_passage(derivation, atom)) {
        const bool passes_all =
            is_sole && derivation.literal_count == 1 && derivation.strength == ground::StrengthId::sure;
        for (const Literal part : program_.literals_of(derivation))
          waiting.push_back({literal.is_negated() ? !part : part, passes_all});
        continue;
      }
      found.push_back({.event = literal.event(),
                       .derivation = &derivation,
                       .statement = statement_of(derivation),
                       .effect = is_logistic            ? Effect::Shifts
                                 : literal.is_negated() ? Effect::Prevents
                                                        : Effect::Proves,
                       .is_whole = is_sole});
    }
  }
  return found;
}

ground::BestProofs& Instances::proofs() {
  if (!proofs_) proofs_.emplace(schedule_.emplace(program_, ground::Poll(control_)));
  return *proofs_;
}

bool Instances::has_certain_proof(Literal literal) try {
  return !control_.should_stop() && is_certain(proofs().of(literal));
} catch (const ground::Stopped&) {
  return false;
}

bool Instances::rank(std::vector<Instance>& instances) try {
  for (Instance& one : instances) {
    one.proof = proofs().through(one.event, *one.derivation);
    one.is_best = proofs().of(Literal(one.event)).derivation == program_.place_of(*one.derivation);
  }
  std::ranges::stable_sort(instances, {}, [](const Instance& one) {
    return std::tuple(one.effect == Explanation::Step::Effect::Prevents, one.proof.cost, one.proof.doubt,
                      !one.is_best);
  });
  return true;
} catch (const ground::Stopped&) {
  return false;
}

std::vector<CitedCondition> Instances::conditions_of(const Instance& instance) {
  std::vector<Literal> waiting;
  const auto wait_for = [&](const ground::Derivation& derivation, bool is_negated) {
    const std::span<const Literal> literals = program_.literals_of(derivation);
    for (auto literal = literals.rbegin(); literal != literals.rend(); ++literal)
      waiting.push_back(is_negated ? !*literal : *literal);
  };
  std::vector<CitedCondition> conditions;
  std::set<ground::EventId> seen;
  // An exception may repeat a condition that the rule states outright, which decides how it is shown.
  std::map<ground::EventId, bool> outright;
  for (const Literal literal : program_.literals_of(*instance.derivation))
    outright.emplace(literal.event(), literal.is_negated());
  for (wait_for(*instance.derivation, false); !waiting.empty();) {
    const Literal literal = waiting.back();
    waiting.pop_back();
    if (!seen.insert(literal.event()).second) continue;
    if (atom_of(literal) != AtomId::none) {
      conditions.push_back(
          {atom_of(literal), outright.emplace(literal.event(), literal.is_negated()).first->second});
      continue;
    }
    std::vector<const ground::Derivation*> ways;
    for (const ground::Derivation& way : program_.derivations_of(program_[literal.event()]))
      ways.push_back(&way);
    std::ranges::stable_sort(ways, {}, [&](const ground::Derivation* way) {
      return proofs().through(literal.event(), *way).cost;
    });
    for (auto way = ways.rbegin(); way != ways.rend(); ++way) wait_for(**way, literal.is_negated());
  }
  return conditions;
}

}  // namespace credence
