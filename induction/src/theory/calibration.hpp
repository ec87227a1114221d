// Turns scores that only rank into the probability that a fact which is not stated is true.
//
// Suppose the base states a share c of all true facts, chosen blindly. The missing ones then score as the
// hidden ones did, and are (1 - c) / c times as many. So among unstated pairs of one score, the share that is
// true is (1 - c) / c times the ratio of hidden facts to unstated pairs. That share cannot pass 1, so the
// level at which the ratio stops rising gives c. An entity is taken to have room for no more facts than the
// most that any has, so five likely values of a function count as one.
#pragma once

#include <span>
#include <vector>

#include "theory/joint_fit.hpp"

namespace credence::theory {

/// How many stated facts and unstated pairs of one relation have each score.
class ScoreCensus {
 public:
  /// It also gives each clause its record. The theory has the clauses of `fit`, in order, and no bias.
  ScoreCensus(const LinkedFacts& base, const Sample& sample, const JointFit& fit, Theory& theory,
              double allowance, Dice& dice);

  struct Line {
    double slope = 1;
    double intercept = 0;
    double loss = 0;
  };
  /// The map from scores to log-odds that fits best, if the base is that complete.
  [[nodiscard]] Line fit_line(double completeness, Knee knee = {}) const;
  /// One near certainty, unless the line fits clearly better with a lower one.
  [[nodiscard]] Knee choose_knee(double completeness) const;

  /// The share that is stated of the best-supported pairs, down to a third of the facts or further.
  [[nodiscard]] double top_share() const;
  /// In nats, how strongly the best-supported pairs show that more than this share is stated.
  [[nodiscard]] double excess_over(double completeness) const;
  [[nodiscard]] double stated() const { return stated_; }
  /// How many stated facts its counts are as precise as.
  [[nodiscard]] double precision() const { return stated_ * evidence_; }

 private:
  struct Bin {
    double score = 0;  ///< the mean
    double stated = 0;
    double unstated = 0;
    double possible = 0;  ///< those of the unstated that their entities have room for
  };

  [[nodiscard]] Bin& bin_of(double score);
  void add(double score, double stated, double unstated);

  std::vector<Bin> bins_;
  double stated_ = 0;
  /// The part of the stated facts that were tried, or of the pairs around them that were scored if that is
  /// less.
  double evidence_ = 1;
};

}  // namespace credence::theory
