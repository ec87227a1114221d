#include "credence/chainer/explanation.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "credence/rules/appraisal.hpp"
#include "credence/rules/joint_share.hpp"
#include "credence/rules/rulebook.hpp"

namespace credence {
namespace {

/// The term that the derivation adds to its merge's sum, up to a common factor.
double influence(const DerivationGraph& graph, const Node& node, const Derivation& derivation) {
  const scalar::Argument<double> argument = argument_of(graph, derivation, frame_of(node));
  const Polarity polarity = graph.rules()[derivation.rule].polarity;
  const double cover = derivation.weight * argument.cover;
  double evidence = 0;
  if (node.merge == Merge::Lift) {
    evidence =
        scalar::LiftMerge<double>(base_rate(graph, frame_of(node))).evidence_of(argument, derivation.weight);
  } else if (node.merge == Merge::Vote && (polarity == Polarity::For || polarity == Polarity::Against)) {
    evidence = scalar::odds(cover * (polarity == Polarity::For ? argument.given : 1 - argument.given));
  } else {
    return node.merge == Merge::Vote ? cover : derivation.weight;
  }
  return evidence * evidence + scalar::tiny;
}

/// Of a theory's derivation, whose inputs learned.inc describes.
std::vector<ClausePart> parts_of(const Derivation& derivation, const scalar::Argument<double>& argument) {
  const std::span<const Input> inputs = derivation.inputs();
  std::vector<ClausePart> parts;
  for (std::size_t place = 0; place + 2 < inputs.size(); ++place) {
    if (!inputs[place].is_node() || inputs[place + 1].kind() != Input::Kind::Constant) continue;
    const double log_odds = inputs[place + 1].value() - inputs[place + 2].value();
    const double against = inputs[2].value() / std::max<double>(inputs[1].value(), scalar::tiny);
    parts.push_back({inputs[place].node(), log_odds, argument.given / (1 + against * std::exp(log_odds))});
  }
  return parts;
}

}  // namespace

std::vector<Reason> reasons_for(const DerivationGraph& graph, NodeId id) {
  const Node& node = graph[id];
  std::vector<Reason> reasons;
  double total = 0;
  for (const Derivation& derivation : graph.derivations(node)) {
    Reason& reason = reasons.emplace_back(Reason{derivation.rule, derivation.status});
    std::unordered_set<NodeId> seen{NodeId::none};
    const auto mention = [&](NodeId premise) {
      if (seen.insert(premise).second) reason.premises.push_back(premise);
    };
    for_each_premise(derivation, mention);
    if (graph.rules()[derivation.rule].polarity != Polarity::Exact) mention(node.base);
    if (derivation.count > 0)
      reason.value = {argument_of(graph, derivation, frame_of(node)).value(), derivation.count};
    if (graph.rules()[derivation.rule].counting == Rule::Counting::Given)
      reason.parts = parts_of(derivation, argument_of(graph, derivation, frame_of(node)));
    if (derivation.status == Status::Merged) {
      reason.weight = derivation.weight;
      reason.share = influence(graph, node, derivation);
    }
    total += reason.share;
  }
  const double joint = JointShare::of(graph, node).weight;
  for (Reason& reason : reasons) {
    reason.share = total > 0 ? (1 - joint) * reason.share / total : 0;
    if (reason.status == Status::Mixed) reason.weight = reason.share = joint;
  }
  std::ranges::stable_sort(reasons, {}, [](const Reason& reason) {
    return std::pair(std::max(reason.status, Status::Mixed), -reason.share);
  });
  return reasons;
}

}  // namespace credence
