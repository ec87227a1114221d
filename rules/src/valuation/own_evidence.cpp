#include "valuation/own_evidence.hpp"

#include <algorithm>

#include "credence/rules/feasibility.hpp"
#include "credence/rules/formulas.hpp"
#include "credence/rules/rulebook.hpp"

namespace credence {
namespace {

double agreement(const Node& node) {
  const double told =
      node.monotonicity == Monotonicity::Up ? node.evidence.strength : 1 - node.evidence.strength;
  const double argued = node.monotonicity == Monotonicity::Up ? node.estimate : 1 - node.estimate;
  return node.monotonicity == Monotonicity::None ? 1 : share_that_agrees(told, argued);
}

}  // namespace

void confront_evidence(DerivationGraph& graph, Node& node) {
  const auto stand = [&](Status status) {
    for (Derivation& derivation : graph.derivations(node).first(node.merged_count))
      derivation.status = status;
    node.merged_count = 0;
    node.merge = Merge::None;
  };
  const double agreed = agreement(node);
  node.estimate_count = agreed > 0 ? static_cast<float>(node.estimate_count * agreed) : 0;
  if (agreed == 0) return stand(Status::Idle);
  const TruthValue told{node.lent_strength(), node.evidence.count};
  const double count = count_against(told, {node.estimate, node.estimate_count});
  if (count == 0) return stand(Status::Overruled);
  if (node.evidence.count != certain) node.estimate_count = static_cast<float>(count);
  if (node.evidence.count == certain) return stand(Status::Idle);
  // People assert a conjunction beside its members, and that is one observation, not two.
  const auto is_bound = [&](const Derivation& derivation) { return graph.rules()[derivation.rule].is_bound; };
  if (!std::ranges::all_of(graph.merged(node), is_bound)) return;
  node.estimate_count -= static_cast<float>(node.evidence.count);
  if (node.estimate_count <= 0) stand(Status::Idle);
}

void revise_by_estimate(Node& node, double strength) {
  const double count = node.evidence.count + node.estimate_count;
  if (node.evidence.known()) {
    strength =
        scalar::blend(node.evidence.strength, strength, 1 - node.evidence.count / count, node.monotonicity);
  }
  node.value = {std::clamp<double>(strength, node.low, node.high), count};
  node.revised = true;
}

}  // namespace credence
