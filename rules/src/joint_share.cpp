#include "credence/rules/joint_share.hpp"

#include <algorithm>
#include <cmath>

namespace credence {

JointShare JointShare::of(const Derivation& derivation) {
  const std::span<const Input> in = derivation.inputs();
  return {{in[1].value(), 1 / double{in[0].value()}}, in[2].value(), in[3].value()};
}

JointShare JointShare::of(const DerivationGraph& graph, const Node& node) {
  if (!node.is_mixed) return {};
  return of(*std::ranges::find(graph.derivations(node), Status::Mixed, &Derivation::status));
}

std::array<Input, 4> JointShare::inputs() const {
  const auto constant = [](double number) { return Input::constant(static_cast<float>(number)); };
  return {constant(1 / value.count), constant(value.strength), constant(weight), constant(error)};
}

TruthValue JointShare::mixed_with(TruthValue by_pln) const {
  if (weight == 1 || !by_pln.known()) return {value.strength, weight * value.count};
  // One over the count plus one, so that a strength of 0 or 1 keeps its doubt.
  double doubt = std::lerp(1 / (by_pln.count + 1), 1 / (value.count + 1), weight);
  const double strength = std::lerp(by_pln.strength, value.strength, weight);
  if (const double gap = by_pln.strength - value.strength; strength > 0 && strength < 1)
    doubt += (1 - doubt) * weight * (1 - weight) * gap * gap / (strength * (1 - strength));
  return {strength, 1 / doubt - 1};
}

}  // namespace credence
