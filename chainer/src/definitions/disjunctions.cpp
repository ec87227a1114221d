#include "definitions/disjunctions.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "credence/atomspace/content_order.hpp"
#include "credence/atomspace/limits.hpp"

namespace credence {
namespace {

/// The inputs before the conditions: the rule, and a base rate.
constexpr std::size_t first_condition = 2;

AtomId conjunction_of(AtomSpace& space, const DerivationGraph& graph, const Derivation& alternative) {
  std::vector<AtomId> literals;
  for (const Input input : alternative.inputs().subspan(first_condition)) {
    const AtomId atom = graph[input.node()].atom;
    const bool is_negated = input.kind() == Input::Kind::NegatedNode;
    literals.push_back(is_negated ? space.add_link(Type::Not, std::array{atom}, Tier::Derived) : atom);
  }
  return literals.size() == 1 ? literals[0] : space.add_link(Type::And, literals, Tier::Derived);
}

}  // namespace

std::vector<Disjunction> join_alternatives(Findings& findings) {
  AtomSpace& space = findings.program().space();
  const DerivationGraph& graph = findings.graph();
  std::vector<Derivation> alternatives = findings.take_alternatives();
  const auto case_of = [&](const Derivation& one) {
    return std::tuple(space.hash(graph[one.conclusion].atom), space.hash(graph[one.inputs()[0].node()].atom),
                      one.rule);
  };
  std::ranges::sort(alternatives, {}, case_of);

  std::vector<Disjunction> disjunctions;
  for (auto next = alternatives.begin(); next != alternatives.end();) {
    const Derivation& first = *next;
    std::vector<AtomId> members;
    for (; next != alternatives.end() && case_of(*next) == case_of(first); ++next)
      members.push_back(conjunction_of(space, graph, *next));
    sort_by_content(space, members);
    if (members.size() > 1 && members.size() <= limits::arity)
      disjunctions.push_back({first, space.add_link(Type::Or, members, Tier::Derived)});
  }
  return disjunctions;
}

Findings::Outcome derive_from(Findings& findings, const Disjunction& disjunction, InputPool& pool) {
  const NodeId condition = findings.serving(disjunction.condition, Grade::Asked);
  if (condition == NodeId::none) return {};
  const std::span<Input> inputs = pool.allocate(first_condition + 1);
  std::ranges::copy(
      std::array{disjunction.derivation.inputs()[0], Input::of(NodeId::none), Input::of(condition)},
      inputs.begin());
  Draft draft{.derivation = disjunction.derivation,
              .atom = findings.graph()[disjunction.derivation.conclusion].atom};
  draft.derivation.first_input = inputs.data();
  draft.derivation.input_count = static_cast<std::uint32_t>(inputs.size());
  if (!findings.appraise(draft)) return {};
  // The condition is part of the rule's one step.
  draft.depth = 1;
  return findings.commit(draft);
}

}  // namespace credence
