// Estimates what share of each relation's true facts the base states.
//
// The facts fix that share only from below: a sure rule in a sparse base looks like a weak rule in a full
// one. So this is a posterior, on a grid, under a spike-and-slab prior. Of a relation's best-supported pairs
// either nearly all are true, or some share that is uniform in its logarithm. The relations have one
// completeness in common, but for some that are stated in full and a few with one of their own. Where several
// relations level off at the same share, that is the completeness; where one alone does, both readings keep
// their weight.
#pragma once

#include <span>
#include <vector>

#include "calibration/census.hpp"

namespace credence::theory {

/// One number for each share of a grid, which is even in log-odds.
using ByLevel = Eigen::Array<double, 256, 1>;

/// The shares of that grid, rising.
[[nodiscard]] const ByLevel& levels();

/// The prior probability that a rule which is not sure has each level as its stated share, at any higher
/// completeness.
[[nodiscard]] ByLevel weak_rule_prior();

struct Completeness {
  ByLevel posterior;
  /// The prior probability that the relation's best-supported pairs are all true.
  double chance_of_sure = 0;
  /// Probabilities are in proportion to (1 - c) / c. This is the c at which that has its posterior mean.
  double share = 1;
  double variation = 0;  ///< of (1 - c) / c: its standard deviation over its mean
};

/// One for each census.
[[nodiscard]] std::vector<Completeness> estimate_completenesses(std::span<const ScoreCensus* const> censuses);

/// For a share that the user gives.
[[nodiscard]] Completeness known_completeness(double share);

}  // namespace credence::theory
