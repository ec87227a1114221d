// How the answer of a joint model stands in a derivation graph, and is mixed with PLN's.
#pragma once

#include <array>

#include "credence/rules/derivation_graph.hpp"

namespace credence {

/// The inputs of a derivation by `hidden-factors`, all of which are constants.
struct JointShare {
  TruthValue value;
  double weight = 0;  ///< at 1, no other derivation counts
  double error = 0;

  [[nodiscard]] static JointShare of(const Derivation& derivation);
  /// That of a valued node, with weight 0 if it has none.
  [[nodiscard]] static JointShare of(const DerivationGraph& graph, const Node& node);
  [[nodiscard]] std::array<Input, 4> inputs() const;

  /// The Beta with the mean and the variance of the mixture. Where PLN knows nothing, the weight scales the
  /// count.
  [[nodiscard]] TruthValue mixed_with(TruthValue by_pln) const;
};

}  // namespace credence
