// Turns scores that only rank into the probability that a fact which is not stated is true.
//
// Suppose the base states a share c of all true facts, chosen blindly. The missing ones then score as the
// hidden ones did, and are (1 - c) / c times as many. So among unstated pairs of one score, the share that is
// true is (1 - c) / c times the ratio of hidden facts to unstated pairs. That share cannot pass 1, so the
// level at which the ratio stops rising gives c.
#pragma once

#include <span>
#include <vector>

#include "fit/joint_fit.hpp"

namespace credence::theory {

/// How many stated facts and unstated pairs of one relation have each score.
class ScoreCensus {
 public:
  /// It also gives each clause its record. The theory has the clauses of `fit`, in order, and no bias.
  ScoreCensus(const LinkedFacts& base, const Sample& sample, const JointFit& fit, Theory& theory,
              bool has_structure, double allowance, Generator& generator);
  /// Of Holders, whose examples hold the entities without a fact too. The scores are without the bias.
  ScoreCensus(const Sample& sample, const JointFit& fit);

  struct Line {
    double slope = 1;
    double intercept = 0;
    double loss = 0;
  };
  /// The map from scores to log-odds that fits best, if the base is that complete.
  [[nodiscard]] Line fit_line(double completeness, Knee knee = {}) const;
  /// One near certainty, unless the line fits clearly better with a lower one.
  [[nodiscard]] Knee choose_knee(double completeness) const;

  /// Counts that are as precise as the census is.
  struct Group {
    double stated = 0;
    double unstated = 0;
  };
  /// The best-supported pairs, down to where the share that is stated has the highest lower confidence bound.
  /// That is the best bin estimate of Garg and others (2021).
  [[nodiscard]] Group best_group() const;
  /// The score below which lies that share of the stated facts.
  [[nodiscard]] double quantile(double share) const;
  /// Whether its clauses are of a kind that may hold without exception.
  [[nodiscard]] bool has_structure() const { return has_structure_; }
  [[nodiscard]] double stated() const { return stated_; }

 private:
  struct Bin {
    double score = 0;  ///< the mean
    double stated = 0;
    double unstated = 0;
  };

  [[nodiscard]] Bin& bin_of(double score);
  void add(double score, double stated, double unstated);

  /// The share that is stated of the best-supported pairs, down to the bulk of the facts.
  [[nodiscard]] double share_in_bulk() const;
  void drop_empty_bins();

  std::vector<Bin> bins_;
  bool has_structure_ = false;
  double stated_ = 0;
  /// The part of the stated facts that were tried, or of the pairs around them that were scored if that is
  /// less.
  double evidence_ = 1;
};

}  // namespace credence::theory
