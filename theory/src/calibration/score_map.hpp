// Turns scores that only rank into the log-odds that an unstated pair is true.
//
// The ratio of hidden facts to unstated pairs is modelled as a logistic curve of the score under a ceiling.
// The ceiling is c / (1 - c) if the best-supported pairs are all true, and lower if their rule has
// exceptions. The counts fix it only roughly, and a single best fit would take a rule that holds 95% of the
// time for a sure one. So the probabilities are averaged over the posterior of the ceiling and the
// completeness (Bayesian model averaging). A theory then gets the line and the knee that come closest to that
// average.
#pragma once

#include "calibration/completeness.hpp"

namespace credence::theory {

/// The log-odds are `knee.bend(intercept + slope * score)`.
struct ScoreMap {
  double slope = 1;
  double intercept = 0;
  Knee knee;
};

/// `may_be_sure` is false where nothing tells the facts from a random graph.
[[nodiscard]] ScoreMap fit_score_map(const ScoreCensus& census, const Completeness& completeness,
                                     bool may_be_sure);

}  // namespace credence::theory
