// The score: the derivative of the observations' log-probability by each strength. By Fisher's identity it is
// the mean, over the worlds that are left, of the derivative of each factor's logarithm. So the junction tree
// and the Gibbs sampler both find it here, one from marginals and one from draws.
#pragma once

#include <algorithm>
#include <vector>

#include "credence/exact/junction/tabulator.hpp"

namespace credence::junction {

struct Gradient {
  std::vector<double> log_likelihoods;  ///< by lane; empty where the slopes are sampled
  std::vector<double> slopes;           ///< by strength, then lane
};

/// A sum of the slopes of factors. It is wrong for a Logistic in a loop, which is a step in its strengths.
class Score {
 public:
  /// It starts with the graph's fixed factors.
  Score(const FactorGraph& graph, const StrengthValues& strengths);

  /// Whether any strength is in the factor.
  [[nodiscard]] bool bears_on(const Factor& factor) const;

  /// Adds `weight` times the slopes of the factor, in the world where each variable is `value_of(variable)`.
  /// That world must be possible.
  template <class ValueOf>
  void add(const Factor& factor, std::size_t lane, double weight, const ValueOf& value_of) {
    if (factor.kind == Factor::Kind::Prior) {
      return add_prior(factor, lane, weight,
                       factor.defines != none ? value_of(factor.defines) : factor.outcome.value);
    }
    const auto holds = [&](Test test) { return test.holds_for(value_of(test.variable)); };
    holding_.clear();
    for (const Term& term : graph_.terms_of(factor)) {
      if (std::ranges::all_of(graph_.tests_of(term), holds))
        holding_.push_back(index_of(term.strength) * strengths_.lanes + lane);
    }
    if (holding_.empty()) return;
    factor.kind == Factor::Kind::Any ? add_any(weight, holds(factor.outcome))
                                     : add_logistic(weight, holds(factor.outcome));
  }

  /// By strength, then lane.
  [[nodiscard]] std::vector<double> slopes() && { return std::move(slopes_); }

 private:
  void add_prior(const Factor& prior, std::size_t lane, double weight, std::uint32_t value);
  void add_any(double weight, bool holds);
  void add_logistic(double weight, bool holds);

  const FactorGraph& graph_;
  const StrengthValues& strengths_;
  std::vector<double> slopes_;
  std::vector<std::size_t> holding_;  ///< of the terms that hold, the places of their strengths' values
};

}  // namespace credence::junction
