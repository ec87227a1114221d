// Asks for the condition and the consequence, and joins the two lists of answers.
#include "run/counted_rates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "credence/atomspace/variables.hpp"
#include "credence/io/brief.hpp"
#include "worlds/builder.hpp"

namespace credence {
namespace {

struct RateSides {
  AtomId condition = AtomId::none;
  AtomId consequence = AtomId::none;
};

/// A predicate, or a nest of connectives over predicates, as it applies to variables. None for any other
/// term.
AtomId applied_to_variables(const logic::Values& values, AtomId term) {
  AtomSpace& space = values.space();
  std::vector<AtomId> parts;
  if (space.type(term) == Type::Predicate) {
    std::size_t arity = 0;
    for (const AtomId fact : space.incoming(term, Side::First, Tier::Stated)) {
      if (space.type(fact) == Type::Evaluation)
        arity = std::max<std::size_t>(arity, logic::signature_of(space, fact).arity);
    }
    while (parts.size() < arity)
      parts.push_back(space.add_node(Type::Variable, fmt::format("${}", parts.size()), Tier::Derived));
    return parts.empty() ? AtomId::none : values.compound(space.name(term), parts);
  }
  if (space.type(term) != Type::And && space.type(term) != Type::Or && space.type(term) != Type::Not)
    return AtomId::none;
  for (const AtomId part : space.children(term)) parts.push_back(applied_to_variables(values, part));
  return std::ranges::count(parts, AtomId::none) > 0 ? AtomId::none : values.link(space.type(term), parts);
}

std::optional<RateSides> sides_to_count(const logic::Values& values, const Matches& asked) {
  const AtomSpace& space = values.space();
  const Type type = space.type(asked.question);
  const std::span<const AtomId> parts = space.children(asked.question);
  if ((type != Type::Implication && type != Type::ImplicationScope) || parts.size() < 2 ||
      space.has_evidence(asked.question))
    return std::nullopt;
  RateSides sides{parts[parts.size() - 2], parts.back()};
  if (!space.has_variables(asked.question)) {
    sides = {applied_to_variables(values, sides.condition), applied_to_variables(values, sides.consequence)};
  } else if (!asked.empty()) {
    return std::nullopt;  // it is a pattern, and stated rules match it
  }
  const auto is_open_formula = [&](AtomId side) {
    return side != AtomId::none && !space.is_node(side) && space.has_variables(side);
  };
  return is_open_formula(sides.condition) && is_open_formula(sides.consequence) ? std::optional(sides)
                                                                                : std::nullopt;
}

struct RateTally {
  double instances = 0;
  double holding = 0;
  std::vector<AtomId> unstated;  ///< the consequences that nothing is said of
};

RateTally tally_instances(const UserRules& base, RateSides sides, const AskApart& ask,
                          const MarginalsOf& marginals_of) {
  const AtomSpace& space = base.values().space();
  bool is_denied = false;
  for (; space.type(sides.consequence) == Type::Not && space.children(sides.consequence).size() == 1;
       is_denied = !is_denied)
    sides.consequence = space.children(sides.consequence)[0];
  const Inference found = ask(std::array{sides.condition, sides.consequence});
  const Matches& conditions = found.answers[0];
  logic::RuleSet rules(&base.rules());
  const logic::Question consequence = read_question(rules, sides.consequence);
  std::vector<std::size_t> places;
  for (const AtomId variable : consequence.variables)
    places.push_back(std::ranges::find(conditions.variables, variable) - conditions.variables.begin());
  if (found.stop != StopReason::Complete || std::ranges::count(places, conditions.variables.size()) > 0)
    return {};

  const Marginals marginals = marginals_of(found.worlds->program);
  const auto strength_of = [&](const Match& match) {
    return (match.node != NodeId::none ? (*found.graph)[match.node].value
                                       : marginals(found.worlds->atoms[match.world].literal))
        .strength;
  };
  std::unordered_map<AtomId, const Match*> stated;
  for (const Match& match : found.answers[1].matches) {
    if (space.has_evidence(match.atom)) stated[match.atom] = &match;
  }

  RateTally tally;
  std::vector<std::pair<double, double>> instances;
  for (const Match& match : conditions.matches) {
    const double weight = strength_of(match);
    std::vector<AtomId> arguments;
    for (const std::size_t place : places) arguments.push_back(match.values[place]);
    const AtomId fact = base.as_stated(base.values().build(consequence.term, arguments));
    const auto said = stated.find(fact);
    // In a functional relation, another value of the subject says that this one fails.
    if (said != stated.end() ||
        (base.is_functional(logic::signature_of(space, fact)) && !base.alternatives_of(fact).empty())) {
      instances.emplace_back(weight, said != stated.end() ? strength_of(*said->second) : 0);
    } else if (weight > 0) {
      tally.unstated.push_back(fact);
    }
  }
  // The matches come in no fixed order, on which the rounding of a sum would depend.
  std::ranges::sort(instances);
  for (const auto& [weight, strength] : instances) {
    tally.instances += weight;
    tally.holding += weight * (is_denied ? 1 - strength : strength);
  }
  return tally;
}

}  // namespace

void count_rates(const Program& program, Inference& inference, const AskApart& ask,
                 const MarginalsOf& marginals_of) {
  const AtomSpace& space = program.space();
  std::shared_ptr<Worlds> worlds;
  for (Matches& asked : inference.answers) {
    const std::optional<RateSides> sides = sides_to_count(program.user_rules().values(), asked);
    const RateTally tally =
        sides ? tally_instances(program.user_rules(), *sides, ask, marginals_of) : RateTally{};
    if (tally.instances == 0) continue;
    if (!tally.unstated.empty()) {
      const AtomId first =
          std::ranges::min(tally.unstated, {}, [&](AtomId fact) { return space.hash(fact); });
      asked.reason = fmt::format(
          "it cannot be counted, since {} of its instances are not stated, such as {}; give those that fail "
          "the strength 0, or use `learn strengths`",
          tally.unstated.size(), to_brief(space, first));
      continue;
    }
    if (!worlds) inference.worlds = worlds = std::make_shared<Worlds>(*inference.worlds);
    assembly::Builder builder(*worlds);
    const std::uint64_t key = space.hash(asked.question);
    const ground::EventId event = builder.add_event(key, asked.question);
    const ground::StrengthId rate =
        builder.add_strength({tally.holding / tally.instances, tally.instances}, key);
    builder.define(event, std::array{assembly::Conjunction{.strength = rate}});
    asked.variables.clear();
    asked.matches = {{.atom = asked.question, .world = static_cast<std::uint32_t>(worlds->atoms.size())}};
    worlds->atoms.push_back({.atom = asked.question,
                             .literal = ground::Literal(event),
                             .count = static_cast<float>(tally.instances),
                             .may_be_impossible = true});
  }
}

}  // namespace credence
