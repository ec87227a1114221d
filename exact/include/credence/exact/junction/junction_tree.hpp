// Exact posteriors of a factor graph without loops: all of them in one pass, under a budget.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "credence/exact/junction/bucket_tree.hpp"
#include "credence/exact/junction/score.hpp"

namespace credence::junction {

/// A gate of four inputs still has a small table, and spares most rules any extra variable.
inline constexpr Shape narrow_gates{.fan_in = 4};

class JunctionTree {
 public:
  /// Nothing if the graph has loops, if its tables would hold more than `most_entries`, or after a stop. The
  /// graph must outlive the tree.
  [[nodiscard]] static std::optional<JunctionTree> build(const FactorGraph& graph, double most_entries,
                                                         const RunControl& control);

  /// The work of a pass, and the doubles that it needs, for each lane.
  [[nodiscard]] std::size_t entries() const { return buckets_.entries(); }

  struct Posteriors {
    /// By lane, the logarithm of the observations' probability, without the factors that no variable moves.
    /// It is minus infinity where they are impossible.
    std::vector<double> log_likelihoods;
    std::vector<double> probabilities;  ///< by question, then lane
  };
  /// Nothing after a stop.
  [[nodiscard]] std::optional<Posteriors> posteriors(const StrengthValues& strengths,
                                                     std::span<const Test> questions,
                                                     const RunControl& control) const;

  /// Its likelihoods leave no factor out. Nothing after a stop.
  [[nodiscard]] std::optional<Gradient> gradient(const StrengthValues& strengths,
                                                 const RunControl& control) const;

  struct Mode {
    std::vector<std::uint32_t> values;  ///< by variable
    double log_weight = 0;              ///< on the scale of `log_likelihoods`
  };
  /// The most probable assignment under one set of strengths. Nothing after a stop.
  [[nodiscard]] std::optional<Mode> mode(const StrengthValues& strengths, const RunControl& control) const;

 private:
  JunctionTree(const FactorGraph& graph, BucketTree buckets) : graph_(&graph), buckets_(std::move(buckets)) {}

  const FactorGraph* graph_;
  BucketTree buckets_;
};

}  // namespace credence::junction
