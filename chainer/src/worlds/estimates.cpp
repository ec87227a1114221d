#include "worlds/estimates.hpp"

#include <algorithm>

#include "credence/atomspace/hash.hpp"
#include "credence/rules/formulas.hpp"
#include "credence/rules/rulebook.hpp"

namespace credence::assembly {
namespace {

/// Whether its first premise is a fact, and its second the link that carries it to the conclusion.
bool carries_a_fact(const Derivation& derivation) {
  using namespace scalar;
  constexpr std::array carriers{id_of<Deduction>(), id_of<Membership>(), id_of<Predication>(),
                                id_of<ModusPonens>()};
  const bool counts =
      derivation.count > 0 && derivation.status != Status::GaveWay && derivation.status != Status::Overruled;
  return counts && std::ranges::count(carriers, derivation.rule) > 0;
}

}  // namespace

bool adds_to_rules(const AtomSpace& space, const DerivationGraph& graph, const Node& node) {
  if (!node.evidence.known() || space.has_evidence(node.atom) || node.base != NodeId::none) return false;
  bool has_reason = false;
  for (const Derivation& derivation : graph.derivations(node)) {
    if (derivation.count == 0 || (derivation.status != Status::Merged && derivation.status != Status::Idle &&
                                  derivation.status != Status::Overruled))
      continue;
    if (graph.rules()[derivation.rule].polarity != Polarity::For) return false;
    has_reason = true;
  }
  return has_reason;
}

bool Estimates::is_revised(AtomId atom) const {
  const Node& node = graph_[graph_.find(atom)];
  return node.revised || adds_to_rules(rules_.values().space(), graph_, node);
}

bool Estimates::is_guess(NodeId id) const {
  using namespace scalar;
  constexpr std::array guessing{id_of<Induction>(), id_of<Abduction>(), id_of<ReverseDeduction>(),
                                id_of<Inversion>(), id_of<BeliefPropagation>()};
  const Node& node = graph_[id];
  if (node.evidence.known()) return false;
  if (const auto [entry, is_new] = is_guess_.try_emplace(id, true); !is_new) return entry->second;
  const auto needs_a_guess = [&](const Derivation& derivation) {
    bool needs = derivation.count == 0 || std::ranges::count(guessing, derivation.rule) > 0;
    for_each_premise(derivation, [&](NodeId premise) { needs = needs || is_guess(premise); });
    return needs;
  };
  const bool is_only_guessed = std::ranges::all_of(graph_.derivations(node), needs_a_guess);
  return is_guess_[id] = is_only_guessed;
}

TruthValue Estimates::value_of(AtomId atom) const {
  // A guess that rests on what the rules would conclude from it cannot set them off.
  if (looping_.contains(atom) && is_guess(graph_.find(atom))) return {};
  const Node& node = graph_[graph_.find(atom)];
  if (adds_to_rules(rules_.values().space(), graph_, node))
    return {1 - (1 - node.evidence.strength) * (1 - node.estimate), node.value.count};
  return node.atom == atom && (node.revised || std::ranges::any_of(graph_.derivations(node), carries_a_fact))
             ? node.value
             : TruthValue{};
}

void Estimates::define(EventId event, AtomId atom, std::optional<Literal> by_rules) {
  define_one(event, atom, by_rules);
  for (; !undefined_.empty(); undefined_.pop_front())
    define_one(premises_.at(undefined_.front()), undefined_.front(), {});
}

Literal Estimates::premise(const Node& node) {
  if (const std::optional<Literal> row = event_of_(node.atom)) return *row;
  if (!node.revised && rules_.values().space().has_evidence(node.atom)) return coins_.fact(node.atom);
  const auto [entry, is_new] = premises_.try_emplace(node.atom);
  if (is_new) {
    entry->second = builder_.add_event(mix_hash(rules_.values().space().hash(node.atom), 0), node.atom);
    undefined_.push_back(node.atom);
  }
  return Literal(entry->second);
}

void Estimates::define_one(EventId event, AtomId atom, std::optional<Literal> by_rules) {
  const AtomSpace& space = rules_.values().space();
  const Node& node = graph_[graph_.find(atom)];
  const std::uint64_t key = space.hash(atom);
  const TruthValue value = is_revised(atom) ? value_of(atom) : node.value;

  // The chances that neither the links of strength 1, nor any reason at all, carry the atom, were they
  // independent.
  Conjunctions derivations;
  Conjunctions others;
  double unproved = 1;
  double unsupported = by_rules ? 1 - node.evidence.strength : 1;
  if (by_rules) others.push_back({{*by_rules}});
  for (const Derivation& derivation : graph_.derivations(node)) {
    if (!carries_a_fact(derivation)) continue;
    const Node& fact = graph_[derivation.inputs()[0].node()];
    const Node& link = graph_[derivation.inputs()[1].node()];
    // A fact that may rest on this atom's own evidence would leave that evidence without support.
    const bool is_plain_fact = !fact.revised && space.has_evidence(fact.atom) && !rules_.concludes(fact.atom);
    if (node.evidence.known() && !is_plain_fact) continue;
    const Literal holds = node.evidence.known() ? coins_.fact(fact.atom) : premise(fact);
    const bool is_strict = link.value.strength == 1 && fact.value.strength <= value.strength;
    (is_strict ? derivations : others)
        .push_back({{holds}, builder_.add_strength(link.value, space.hash(link.atom), link.atom)});
    unproved *= is_strict ? 1 - fact.value.strength : 1;
    unsupported *= 1 - fact.value.strength * link.value.strength;
  }

  const double lacking = 1 - value.strength;
  const auto coin = [&](double chance) {
    return builder_.add_strength({chance, value.count}, mix_hash(key, derivations.size()), atom);
  };
  if (lacking <= unsupported) {
    derivations.insert(derivations.end(), others.begin(), others.end());
    if (lacking < unsupported || derivations.empty())
      derivations.push_back({.strength = coin(1 - lacking / unsupported)});
  } else if (lacking < unproved) {
    derivations.push_back(
        {{builder_.any(mix_hash(key, 1), others)}, coin((unproved - lacking) / (unproved - unsupported))});
  }
  builder_.define(event, derivations);
  if (is_revised(atom) && lacking > 0 && lacking < 1) guesses_.push_back(event);
}

}  // namespace credence::assembly
