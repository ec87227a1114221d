// The numbers of a factor graph: its factors as tables of logarithms, under given values of the strengths.
#pragma once

#include <span>
#include <vector>

#include "credence/exact/junction/factor_graph.hpp"

namespace credence::junction {

/// Values for all the strengths of a program, in `lanes` sets side by side.
struct StrengthValues {
  /// The stated values, in each lane.
  explicit StrengthValues(const ground::Program& program, std::size_t lane_count = 1);

  std::size_t lanes;
  std::vector<double> values;  ///< by strength, then lane

  [[nodiscard]] double at(std::size_t strength, std::size_t lane) const {
    return values[strength * lanes + lane];
  }
  /// One lane by itself.
  [[nodiscard]] StrengthValues only(std::size_t lane) const;
};

/// Finite even at 0 and 1, so that opposite certainties in one Logistic cancel.
[[nodiscard]] double bounded_logit(double strength);

/// It serves as a `BucketTree::Tabulate`, for one thread at a time.
class Tabulator {
 public:
  Tabulator(const FactorGraph& graph, const StrengthValues& strengths)
      : graph_(graph), strengths_(strengths), values_(graph.sizes.size()) {}

  /// `variables` are those of the factor's scope, in any order.
  void operator()(std::uint32_t factor, std::span<const std::uint32_t> variables, std::span<double> logs) {
    tabulate(graph_.factors[factor], variables, logs);
  }
  /// Adds the logarithms of the graph's fixed factors to each lane.
  void add_fixed(std::span<double> sums);

 private:
  void tabulate(const Factor& source, std::span<const std::uint32_t> variables, std::span<double> logs);
  [[nodiscard]] bool holds(Test test) const { return test.holds_for(values_[test.variable]); }
  void tabulate_prior(const Factor& prior, std::span<double> logs) const;
  void weigh_terms(const Factor& gate);
  void evaluate_gate(const Factor& gate, std::span<double> entry) const;

  const FactorGraph& graph_;
  const StrengthValues& strengths_;
  std::vector<std::uint32_t> values_;
  std::vector<double> weights_;  ///< by term, then lane
};

}  // namespace credence::junction
