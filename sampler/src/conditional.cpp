// The parameters of each node's conditional distribution.
#include "conditional.hpp"

#include <algorithm>
#include <cmath>

#include "credence/rules/appraisal.hpp"
#include "credence/rules/joint_share.hpp"

namespace credence::sampling {
namespace {

Conditional make(double told, double share, double count) {
  return {static_cast<float>(told), static_cast<float>(share),
          static_cast<float>(std::min<double>(count, exact_count))};
}

Conditional conditional_by_pln(const Node& node, Dynamics dynamics, bool shaped) {
  const auto [told, n] = node.evidence;
  if (node.merge == Merge::None) return make(told, 0, shaped ? certain : n);
  if (dynamics == Dynamics::Plain) return make(0, 1, certain);
  // The lanes already carry the uncertainty of the premises, so only the rule's own is left to draw.
  if (!node.evidence.known()) return make(0, 1, node.worth);
  if (n == certain) return make(told, 0, certain);

  const double m = node.estimate_count;
  if (m == certain) return make(told, 1, certain);
  const double share = m / (n + m);
  // Beside a shape, the Beta adds only the variance of the estimate's share.
  return make(told, share, shaped ? (m + 1) / (share * share) - 1 : n + m);
}

}  // namespace

Conditional conditional_of(const DerivationGraph& graph, const Node& node, Dynamics dynamics, bool shaped) {
  if (node.is_mixed && node.merge == Merge::None) return make(node.value.strength, 0, node.value.count);
  const Conditional own = conditional_by_pln(node, dynamics, shaped);
  // The kernel holds a one-sided estimate against `told`, which must then stay the evidence.
  const bool is_rescaled = node.is_rescaled && node.merge != Merge::None && !shaped &&
                           (node.monotonicity == Monotonicity::None || !node.evidence.known());
  if (!node.is_mixed && !is_rescaled) return own;

  // Rescaling and the joint model each add a constant to a share of the merge, as the evidence does.
  const Rescaling rescaling = is_rescaled ? Rescaling::of(graph, node) : Rescaling{};
  const JointShare joint = JointShare::of(graph, node);
  const double share = (1 - joint.weight) * own.share * rescaling.share;
  const double fixed = std::lerp(std::lerp(double{own.told}, rescaling.fixed, double{own.share}),
                                 joint.value.strength, joint.weight);
  const double chained = std::lerp(double{own.told}, double{node.estimate}, double{own.share});
  return make(share < 1 ? fixed / (1 - share) : 0, share,
              node.is_mixed ? joint.mixed_with({chained, own.count}).count : own.count);
}

Histogram evidence_shape(const Node& node, const AtomSpace& space) {
  if (!node.evidence.known() || node.is_mixed) return {};
  Histogram shape = space.evidence_histogram(node.atom);
  // Evidence that was pooled with that of other views is no longer what the histogram shows.
  if (!shape.empty() && node.evidence != space.evidence(node.atom)) shape.clear();
  return shape;
}

bool varies_by_itself(const DerivationGraph& graph, const Node& node, const AtomSpace& space,
                      Dynamics dynamics) {
  if (!node.value.known()) return false;
  const auto strength = static_cast<float>(node.value.strength);
  if (strength <= 0 || strength >= 1) return false;
  // Plain dynamics start from the evidence and then forget it, so even an exact node moves.
  if (dynamics == Dynamics::Plain && node.merge != Merge::None) return true;
  return conditional_of(graph, node, dynamics, false).draws() || !evidence_shape(node, space).empty();
}

}  // namespace credence::sampling
