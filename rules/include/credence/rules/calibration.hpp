// How far the heuristic rules can be trusted on one knowledge base.
#pragma once

#include <span>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/rules/derivation_graph.hpp"

namespace credence {

struct Calibration {
  static constexpr double unfitted_worth = 2;

  /// By rule, the factor `w` in its worth. Rules past the end are unfitted.
  std::vector<double> worths;
  /// How many observations of a link its base rate is worth. Where links seldom stray from their base rates,
  /// one that does so on little evidence is mostly noise, and moves a conclusion less.
  double base_rate_count = 0;

  [[nodiscard]] double worth_of(RuleId rule) const {
    return index_of(rule) < worths.size() ? worths[index_of(rule)] : unfitted_worth;
  }
};

/// With fewer atoms that have both evidence and derivations, nothing is fitted.
inline constexpr std::size_t fewest_to_fit = 20;

/// The calibration under which the derivations of `sample` best predict its evidence. All premises in the
/// graph are asserted, and its nodes have their frames.
[[nodiscard]] Calibration fit_calibration(DerivationGraph& graph, const AtomSpace& space,
                                          std::span<const NodeId> sample);

}  // namespace credence
