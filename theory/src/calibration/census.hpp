// Counts the stated facts and the unstated pairs of one relation by their scores. Calibration rests on these
// counts.
//
// Suppose the base states a share c of all true facts, chosen blindly. The missing ones then score as the
// hidden ones did, and are (1 - c) / c times as many. So among unstated pairs of one score, the share that is
// true is (1 - c) / c times the ratio of hidden facts to unstated pairs. This is learning from positive and
// unlabelled examples (Elkan and Noto, 2008).
#pragma once

#include <vector>

#include "fit/joint_fit.hpp"

namespace credence::theory {

class ScoreCensus {
 public:
  /// It also gives each clause its record. The theory has the clauses of `fit`, in order, and no bias.
  ScoreCensus(const LinkedFacts& base, const Sample& sample, const JointFit& fit, Theory& theory,
              bool has_structure, double allowance, Generator& generator);
  /// Of Holders, whose examples hold the entities without a fact too. The scores are without the bias.
  ScoreCensus(const Sample& sample, const JointFit& fit);

  struct Bin {
    double score = 0;  ///< the mean
    double stated = 0;
    double unstated = 0;
  };
  /// By rising score. None is empty.
  [[nodiscard]] const std::vector<Bin>& bins() const { return bins_; }
  /// The part of the stated facts that were tried, or of the pairs around them that were scored if that is
  /// less. Times this, a count is as large as its precision warrants.
  [[nodiscard]] double sampled_share() const { return sampled_share_; }

  /// The best-supported pairs, down to where the share that is stated has the highest lower confidence bound.
  /// That is the best bin estimate of Garg and others (2021). The counts are scaled by the sampled share.
  [[nodiscard]] Bin best_group() const;
  /// The score below which lies that share of the stated facts.
  [[nodiscard]] double quantile(double share) const;
  /// Whether its clauses are of a kind that may hold without exception.
  [[nodiscard]] bool has_structure() const { return has_structure_; }
  [[nodiscard]] double stated() const { return stated_; }

 private:
  void add(double score, double stated, double unstated);
  void drop_empty_bins();

  std::vector<Bin> bins_;
  bool has_structure_ = false;
  double stated_ = 0;
  double sampled_share_ = 1;
};

}  // namespace credence::theory
