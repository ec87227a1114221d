// A best-first search. An atom weighs as much as the one that cites it, times how its step compares with the
// best step there. So the best proof comes whole, however deep, before any other.
#include "reasons/reason_graph.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "credence/atomspace/hash.hpp"
#include "credence/io/atomese.hpp"
#include "credence/io/reader.hpp"
#include "credence/rules/logic/reader.hpp"
#include "credence/rules/rulebook.hpp"
#include "credence/sampler/worlds.hpp"
#include "reasons/facts.hpp"

namespace credence {
namespace {

/// Empty for a derivation that counts.
std::string_view why_set_aside(Status status) {
  switch (status) {
    case Status::Merged:
    case Status::Mixed:
    case Status::Pooled:
      return "";
    case Status::Tempering:
      return "a close rival takes its place, and moves part of the way to it";
    case Status::Unsupported:
      return "a premise is unknown, too weak or too deep";
    case Status::Circular:
      return "a premise rests on this conclusion";
    case Status::SharedTrail:
      return "a stronger derivation uses one of the same uncertain facts";
    case Status::GaveWay:
      return "a narrower class decides";
    case Status::Superseded:
      return "an exact or more direct derivation says the same";
    case Status::Crowded:
      return "more informative derivations take its place";
    case Status::Overruled:
      return "the evidence is an exception to it";
    case Status::Idle:
      return "it adds nothing to the evidence";
  }
  return "";
}

/// By what its strength comes from.
std::string rule_of(const AtomSpace& space, const Instance& instance) {
  using Effect = Explanation::Step::Effect;
  const auto name = [&] {
    if (instance.statement == AtomId::none) return "connective";
    if (!logic::is_rule(space, instance.statement))
      return instance.effect == Effect::Shifts ? "base-rate" : "revision";
    return space.type(instance.statement) == Type::Equivalence ? "equivalence-instantiation"
                                                               : "instantiation";
  };
  return std::string(name()) + (instance.effect == Effect::Prevents ? "-against" : "");
}

/// Adds an event that holds where the instance applies.
ground::Literal add_event_for(ground::Program& program, const Instance& instance) {
  ground::Derivation derivation = *instance.derivation;
  // A rate is no coin: it shifts the odds wherever its conditions hold.
  if (instance.effect == Explanation::Step::Effect::Shifts && derivation.literal_count > 0)
    derivation.strength = ground::StrengthId::sure;
  program.events.push_back({.key = mix_hash(0, program.events.size()),
                            .first = static_cast<std::uint32_t>(program.derivations.size()),
                            .count = 1});
  program.derivations.push_back(derivation);
  return ground::Literal(static_cast<ground::EventId>(program.events.size() - 1));
}

/// Such a fact has the value of its evidence, which the worlds would only round.
bool is_lone_coin(const ground::Program& program, ground::Literal literal) {
  const std::span<const ground::Derivation> derivations = program.derivations_of(program[literal.event()]);
  return derivations.size() == 1 && derivations[0].literal_count == 0;
}

/// The values before any observation. A stop may leave some unknown.
std::vector<worlds::Estimate> priors_of(ground::Program program, std::span<const ground::Literal> literals,
                                        const FinishedRun& run) {
  if (literals.empty() || run.control().should_stop()) return std::vector<worlds::Estimate>(literals.size());
  // One batch of worlds is enough for the lines of a tree, but only the whole evaluator reads a network's
  // tables.
  if (!program.tables.empty()) {
    program.observations.clear();
    return worlds::answer(program, literals, {.sampling = run.worlds_settings().sampling}, run.control())
        .estimates;
  }
  worlds::Priors priors(program, run.control());
  std::vector<worlds::Estimate> estimates;
  for (const ground::Literal literal : literals) {
    const worlds::Estimate estimate = priors.of(literal);
    // After a stop it gives only bounds.
    if (run.control().should_stop()) break;
    estimates.push_back(estimate);
  }
  estimates.resize(literals.size());
  return estimates;
}

void share_among_proofs(Explanation::Entry& entry) {
  const auto is_proof = [](const Explanation::Step& step) {
    return step.effect == Explanation::Step::Effect::Proves;
  };
  double total = 0;
  for (const Explanation::Step& step : entry.steps) total += is_proof(step) ? step.value.strength : 0;
  for (Explanation::Step& step : entry.steps) {
    if (is_proof(step) && total > 0) step.share = step.value.strength / total;
  }
}

}  // namespace

ReasonGraph::ReasonGraph(const FinishedRun& run, const AtomSpace& space, ListLimits limits)
    : run_(run),
      space_(space),
      graph_(run.graph()),
      limits_(limits),
      instances_(space, run.worlds(), run.control()) {}

std::size_t ReasonGraph::reach(AtomId atom, double weight) {
  const auto [found, is_new] = place_of_.try_emplace(atom, atoms_.size());
  const std::size_t place = found->second;
  if (is_new) {
    atoms_.push_back(atom);
    weights_.push_back(weight);
    entries_.emplace_back();
  }
  if (is_new || weight > weights_[place]) waiting_.push({weights_[place] = weight, place});
  return place;
}

void ReasonGraph::explore(std::size_t most_atoms) {
  while (!waiting_.empty()) {
    const Waiting turn = waiting_.top();
    waiting_.pop();
    if (std::isinf(std::exchange(weights_[turn.entry], std::numeric_limits<double>::infinity()))) continue;
    const bool has_room = atoms_.size() < most_atoms && !run_.control().should_stop();
    Explanation::Entry entry{.fact = cited_fact_of(space_, atoms_[turn.entry])};
    if (has_room) add_election(entry, turn, limits_);
    add_instances(entry, turn, has_room ? limits_ : ListLimits{});
    add_estimates(entry, turn, has_room ? limits_ : ListLimits{});
    entries_[turn.entry] = std::move(entry);
  }
}

void ReasonGraph::add_estimates(Explanation::Entry& entry, const Waiting& turn, ListLimits limits) {
  const NodeId node = graph_.find(atoms_[turn.entry]);
  if (node == NodeId::none) return;
  const std::vector<Reason> reasons = reasons_for(graph_, node);
  std::size_t counted = 0;
  std::size_t unused = 0;
  for (const Reason& reason : reasons) {
    if (!reason.value.known()) continue;
    const std::string_view objection = why_set_aside(reason.status);
    if (objection.empty() ? counted++ >= limits.estimates : unused++ >= limits.set_aside) {
      ++(objection.empty() ? entry.more_steps : entry.more_set_aside);
      continue;
    }
    Explanation::Step step{.rule = graph_.rules()[reason.rule].name,
                           .value = belief_of(space_, reason.value),
                           .share = reason.share,
                           .pooled = reason.status == Status::Pooled,
                           .set_aside = std::string(objection)};
    const std::size_t listed =
        std::min(reason.premises.size(), objection.empty() ? limits.premises : limits.unused_premises);
    step.more_premises = reason.premises.size() - listed;
    const double weight = turn.weight * (counted == 1 ? 1 : explained::runner_up * reason.share);
    for (const NodeId premise : std::span(reason.premises).first(listed)) {
      if (objection.empty()) {
        step.premises.push_back(reach(graph_[premise].atom, weight));
        const auto part = std::ranges::find(reason.parts, premise, &ClausePart::clause);
        if (part != reason.parts.end())
          step.parts.push_back({step.premises.back(), part->log_odds, part->without});
      } else {
        step.unused_premises.push_back(wording_of(space_, graph_[premise].atom));
      }
    }
    entry.steps.push_back(std::move(step));
  }
}

void ReasonGraph::add_election(Explanation::Entry& entry, const Waiting& turn, ListLimits limits) {
  const auto found = run_.worlds().elections.find(atoms_[turn.entry]);
  if (found == run_.worlds().elections.end()) return;
  const auto& [value, grounds] = found->second;
  Explanation::Step step{.rule = "weighted-vote", .value = belief_of(space_, value), .share = 1};
  for (const AtomId ground : std::span(grounds).first(std::min(grounds.size(), limits.premises)))
    step.premises.push_back(reach(ground, turn.weight));
  step.more_premises = grounds.size() - step.premises.size();
  entry.steps.push_back(std::move(step));
}

void ReasonGraph::add_instances(Explanation::Entry& entry, const Waiting& turn, ListLimits limits) {
  using Effect = Explanation::Step::Effect;
  std::vector<Instance> instances = instances_.of(atoms_[turn.entry]);
  // The worlds repeat the links that carry a fact to an estimate, which PLN's own steps show.
  const NodeId node = graph_.find(atoms_[turn.entry]);
  if (node != NodeId::none && graph_[node].derivation_count > 0) {
    std::erase_if(instances, [&](const Instance& one) {
      return one.effect == Effect::Proves && one.statement != AtomId::none &&
             !logic::is_rule(space_, one.statement);
    });
  }
  if (limits.proofs == 0 || !instances_.rank(instances)) {
    entry.more_steps = instances.size();
    return;
  }
  const std::size_t most_in_favour =
      !instances.empty() && is_certain(instances[0].proof) ? limits.certain_proofs : limits.proofs;
  std::size_t in_favour = 0;
  std::size_t against = 0;
  for (const Instance& instance : instances) {
    if (instance.effect == Effect::Prevents ? against++ >= limits.proofs : in_favour++ >= most_in_favour) {
      ++entry.more_steps;
      continue;
    }
    const double odds =
        instance.proof.exists() ? std::exp(std::min(0.0, instances[0].proof.cost - instance.proof.cost)) : 0;
    if (!is_certain(instance.proof)) unvalued_.push_back({turn.entry, entry.steps.size(), instance});
    entry.steps.push_back(
        step_of(instance, turn.weight * (entry.steps.empty() ? 1 : explained::runner_up * odds), limits));
  }
}

Explanation::Step ReasonGraph::step_of(const Instance& instance, double weight, ListLimits limits) {
  Explanation::Step step{.rule = rule_of(space_, instance), .effect = instance.effect};
  if (instance.proof.is_bound) step.best_proof = instance.proof.probability();
  if (instance.statement != AtomId::none) step.premises.push_back(reach(instance.statement, weight));
  const std::vector<CitedCondition> conditions = instances_.conditions_of(instance);
  const std::size_t listed = std::min(conditions.size(), limits.premises);
  step.more_premises = conditions.size() - listed;
  for (const CitedCondition& condition : std::span(conditions).first(listed)) {
    step.premises.push_back(reach(condition.atom, weight));
    if (condition.is_negated) step.negated.push_back(step.premises.back());
  }
  return step;
}

std::vector<Explanation::Entry> ReasonGraph::finish() {
  find_values();
  for (Explanation::Entry& entry : entries_) {
    // Those that a stop left without a value.
    entry.more_steps +=
        std::erase_if(entry.steps, [](const Explanation::Step& step) { return step.value.confidence == 0; });
    share_among_proofs(entry);
  }
  return std::move(entries_);
}

/// Returns the other entries, whose values the worlds must give.
std::vector<std::size_t> ReasonGraph::value_settled_entries() {
  std::vector<std::size_t> unsettled;
  for (std::size_t place = 0; place < entries_.size(); ++place) {
    Explanation::Entry& entry = entries_[place];
    const Node& node = graph_[graph_.find(atoms_[place])];
    const bool is_in_graph = node.atom == atoms_[place];
    const std::optional<ground::Literal> literal = instances_.literal_of(atoms_[place]);
    const bool is_plain_fact = literal && entry.steps.empty() && entry.fact.asserted &&
                               is_lone_coin(run_.worlds().program, *literal);
    if (!literal || is_plain_fact || (is_in_graph && node.revised)) {
      const TruthValue value = is_in_graph ? node.value : space_.evidence(atoms_[place]);
      if (value.known()) entry.value = belief_of(space_, value);
    } else if (instances_.has_certain_proof(*literal)) {
      entry.value = Belief{};
    } else {
      unsettled.push_back(place);
    }
  }
  return unsettled;
}

void ReasonGraph::find_values() {
  const std::vector<std::size_t> concluded = value_settled_entries();
  if (unvalued_.empty() && concluded.empty()) return;
  ground::Program program = run_.worlds().program;
  std::vector<ground::Literal> literals;
  for (const auto& [entry, step, instance] : unvalued_)
    literals.push_back(instance.is_whole ? *instances_.literal_of(atoms_[entry])
                                         : add_event_for(program, instance));
  for (const std::size_t place : concluded) literals.push_back(*instances_.literal_of(atoms_[place]));

  const std::vector<worlds::Estimate> estimates = priors_of(std::move(program), literals, run_);
  auto estimate = estimates.begin();
  for (const Unvalued& one : unvalued_) {
    Explanation::Step& step = entries_[one.entry].steps[one.step];
    step.value = belief_of(space_, estimate->value);
    step.is_approximate = estimate++->method != Method::Exact;
  }
  for (const std::size_t place : concluded) {
    if (estimate->value.known()) entries_[place].value = belief_of(space_, estimate->value);
    entries_[place].is_approximate = estimate++->method != Method::Exact;
  }
}

}  // namespace credence
