#include "calibration/completeness.hpp"

#include <algorithm>
#include <cmath>

#include "tuning.hpp"

namespace credence::theory {
namespace {

ByLevel normalised(const ByLevel& weights) { return weights / weights.sum(); }
ByLevel exponential_of(const ByLevel& logarithms) {
  return (logarithms - logarithms.maxCoeff()).max(-300).exp();
}

/// How likely a relation's best group is.
struct Likelihood {
  ByLevel by_level;
  /// Any relation could be a full one with weak rules. It counts as one only by a rule that shows it.
  ByLevel in_full;
};

/// `sure` is the prior probability that all the pairs of the group are true.
Likelihood likelihood_of(const ScoreCensus& census, double sure) {
  const auto [score, stated, unstated] = census.best_group();
  // No rule is known to be exact, nor the facts to be left out quite at random, so even a large group fixes
  // the share only so far.
  const double tempering = 1 / (1 + std::min(stated, unstated) / tuning::most_telling_facts);
  const ByLevel fits =
      exponential_of(tempering * (stated * levels().log() + unstated * (1 - levels()).log()));
  const ByLevel weak = fits * weak_rule_prior();
  ByLevel likelihood;
  // A share below the grid is as likely at every level.
  double slab = fits[0] * std::min(1.0, 1 / std::max(stated, 1.0) / tuning::range_of_weak_rules);
  for (int level = 0; level < ByLevel::SizeAtCompileTime; ++level) {
    slab += weak[level];
    likelihood[level] = sure * fits[level] + (1 - sure) * slab;
  }
  const ByLevel is_full = (levels() > tuning::least_share_in_full).cast<double>();
  return {likelihood, tuning::chance_of_a_sure_rule * fits * normalised(is_full)};
}

Completeness summary_of(const ByLevel& posterior, double sure) {
  const ByLevel missing = (1 - levels()) / levels();
  const double mean = (posterior * missing).sum();
  return {posterior, sure, 1 / (1 + mean),
          std::min(1.0, std::sqrt((posterior * (missing / mean - 1).square()).sum()))};
}

}  // namespace

const ByLevel& levels() {
  static const ByLevel all =
      ByLevel::LinSpaced(logit(tuning::least_completeness), logit(tuning::most_completeness))
          .unaryExpr(&logistic);
  return all;
}

ByLevel weak_rule_prior() {
  const double spacing = logit(levels()[1]) - logit(levels()[0]);
  return (1 - levels()) * (spacing / tuning::range_of_weak_rules);
}

Completeness known_completeness(double share) {
  Completeness known{ByLevel::Zero(), tuning::chance_of_a_sure_rule,
                     std::clamp(share, tuning::least_completeness, tuning::most_completeness)};
  Eigen::Index nearest = 0;
  (levels() - known.share).abs().minCoeff(&nearest);
  known.posterior[nearest] = 1;
  return known;
}

std::vector<Completeness> estimate_completenesses(std::span<const ScoreCensus* const> censuses) {
  const ByLevel prior = normalised(levels().pow(1 + tuning::leaning_to_completeness) * (1 - levels()));
  // A block of two kinds of entity may be whole too, as far as the base shows any structure.
  const double structured =
      static_cast<double>(std::ranges::count_if(censuses, &ScoreCensus::has_structure)) /
      static_cast<double>(censuses.size());
  const auto chance_of_sure = [&](const ScoreCensus& census) {
    return tuning::chance_of_a_sure_rule * (census.has_structure() ? 1 : structured);
  };
  std::vector<Likelihood> likelihoods;
  for (const ScoreCensus* census : censuses)
    likelihoods.push_back(likelihood_of(*census, chance_of_sure(*census)));

  // For each share of relations that are stated in full: the posterior of the common completeness, jointly.
  constexpr auto& fulls = tuning::shares_in_full;
  constexpr double own = tuning::chance_of_own_completeness;
  const auto exceptions = [&](const Likelihood& likelihood, double in_full) {
    return ByLevel(own * prior * likelihood.by_level + in_full * likelihood.in_full);
  };
  const auto usual = [&](const Likelihood& likelihood, double in_full) {
    return ByLevel((1 - in_full - own) * likelihood.by_level);
  };
  Eigen::Array<double, ByLevel::SizeAtCompileTime, fulls.size()> joint;
  for (int column = 0; column < joint.cols(); ++column) {
    joint.col(column) = prior.log();
    for (const Likelihood& likelihood : likelihoods)
      joint.col(column) +=
          (usual(likelihood, fulls[column]) + exceptions(likelihood, fulls[column]).sum()).log();
  }
  joint = (joint - joint.maxCoeff()).exp();

  std::vector<Completeness> estimates;
  for (const Likelihood& likelihood : likelihoods) {
    ByLevel posterior = ByLevel::Zero();
    for (int column = 0; column < joint.cols(); ++column) {
      const ByLevel common = usual(likelihood, fulls[column]);
      const ByLevel apart = exceptions(likelihood, fulls[column]);
      const ByLevel by_the_others = joint.col(column) / (common + apart.sum());
      posterior += by_the_others * common + by_the_others.sum() * apart;
    }
    estimates.push_back(summary_of(normalised(posterior), chance_of_sure(*censuses[estimates.size()])));
  }
  return estimates;
}

}  // namespace credence::theory
