// The parameters of each node's conditional distribution.
#include "conditional.hpp"

#include <algorithm>

namespace credence::sampling {
namespace {

Conditional make(double told, double share, double count) {
  return {static_cast<float>(told), static_cast<float>(share),
          static_cast<float>(std::min<double>(count, exact_count))};
}

}  // namespace

Conditional conditional_of(const Node& node, Dynamics dynamics, bool shaped) {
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

Histogram evidence_shape(const Node& node, const AtomSpace& space) {
  if (!node.evidence.known()) return {};
  Histogram shape = space.evidence_histogram(node.atom);
  // Evidence that was pooled with that of other views is no longer what the histogram shows.
  if (!shape.empty() && node.evidence != space.evidence(node.atom)) shape.clear();
  return shape;
}

bool varies_by_itself(const Node& node, const AtomSpace& space, Dynamics dynamics) {
  if (!node.value.known()) return false;
  const auto strength = static_cast<float>(node.value.strength);
  if (strength <= 0 || strength >= 1) return false;
  // Plain dynamics start from the evidence and then forget it, so even an exact node moves.
  if (dynamics == Dynamics::Plain && node.merge != Merge::None) return true;
  return conditional_of(node, dynamics, false).draws() || !evidence_shape(node, space).empty();
}

}  // namespace credence::sampling
