#include "valuation/strict_rules.hpp"

#include <algorithm>

#include "credence/rules/appraisal.hpp"
#include "credence/rules/rulebook.hpp"

namespace credence {
namespace {

/// An applied conditional is its derivation's second input.
bool applies_certain_rule(const DerivationGraph& graph, const Rule& rule, const Derivation& derivation) {
  if (rule.formula || rule.scope == Rule::Scope::Special || derivation.input_count < 2) return false;
  const Input input = derivation.inputs()[1];
  return input.is_node() && graph[input.node()].value.count == certain;
}

}  // namespace

void obey_strict_rules(const DerivationGraph& graph, Node& node, double merged) {
  double low = node.low;
  double high = node.high;
  for (const Derivation& derivation : graph.merged(node)) {
    const Rule& rule = graph.rules()[derivation.rule];
    if (rule.polarity == Polarity::Class || !applies_certain_rule(graph, rule, derivation)) continue;
    const scalar::Argument<double> argument = argument_of(graph, derivation, frame_of(node));
    if (rule.polarity == Polarity::For && argument.given == 1) low = std::max(low, argument.cover);
    if (rule.polarity == Polarity::Against && argument.given == 0) high = std::min(high, 1 - argument.cover);
  }
  // Strict rules that contradict each other leave it to the merge. So does a shortfall that is only rounding.
  constexpr double negligible = 1e-6;
  if (low > high) return;
  if (merged < low - negligible) node.low = static_cast<float>(low);
  if (merged > high + negligible) node.high = static_cast<float>(high);
}

}  // namespace credence
