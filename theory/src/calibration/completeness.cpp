#include "calibration/completeness.hpp"

#include <algorithm>
#include <cmath>

#include "tuning.hpp"

namespace credence::theory {
namespace {

/// The grid of shares is even in their log-odds.
constexpr int level_count = 256;
using ByLevel = Eigen::Array<double, level_count, 1>;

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
Likelihood likelihood_of(const ScoreCensus& census, double sure, const ByLevel& levels) {
  auto [stated, unstated] = census.best_group();
  // No rule is known to be exact, nor the facts to be left out quite at random, so even a large group fixes
  // the share only so far.
  const double worth = 1 / (1 + std::min(stated, unstated) / tuning::most_telling_facts);
  const ByLevel fits = exponential_of(worth * (stated * levels.log() + unstated * (1 - levels).log()));
  const double spacing =
      (logit(tuning::most_completeness) - logit(tuning::least_completeness)) / (level_count - 1);
  ByLevel likelihood;
  // A share below the grid is as likely at every level.
  double slab = fits[0] * std::min(tuning::range_of_weak_rules, 1 / std::max(stated, 1.0));
  for (int level = 0; level < level_count; ++level) {
    slab += fits[level] * (1 - levels[level]) * spacing;
    likelihood[level] = sure * fits[level] + (1 - sure) * slab / tuning::range_of_weak_rules;
  }
  const ByLevel is_full = (levels > tuning::least_share_in_full).cast<double>();
  return {likelihood, tuning::chance_of_a_sure_rule * fits * normalised(is_full)};
}

Completeness summary_of(const ByLevel& posterior, const ByLevel& levels) {
  const ByLevel missing = (1 - levels) / levels;
  const double mean = (posterior * missing).sum();
  return {1 / (1 + mean), std::min(1.0, std::sqrt((posterior * (missing / mean - 1).square()).sum()))};
}

}  // namespace

std::vector<Completeness> estimate_completenesses(std::span<const ScoreCensus* const> censuses) {
  const ByLevel levels =
      ByLevel::LinSpaced(logit(tuning::least_completeness), logit(tuning::most_completeness))
          .unaryExpr(&logistic);
  const ByLevel prior = normalised(levels.pow(1 + tuning::leaning_to_completeness) * (1 - levels));
  // A block of two kinds of entity may be whole too, as far as the base shows any structure.
  const double structured =
      static_cast<double>(std::ranges::count_if(censuses, &ScoreCensus::has_structure)) /
      static_cast<double>(censuses.size());
  std::vector<Likelihood> likelihoods;
  for (const ScoreCensus* census : censuses)
    likelihoods.push_back(likelihood_of(
        *census, tuning::chance_of_a_sure_rule * (census->has_structure() ? 1 : structured), levels));

  // For each share of relations that are stated in full: the posterior of the common completeness, jointly.
  constexpr auto& fulls = tuning::shares_in_full;
  constexpr double own = tuning::chance_of_own_completeness;
  const auto exceptions = [&](const Likelihood& likelihood, double in_full) {
    return ByLevel(own * prior * likelihood.by_level + in_full * likelihood.in_full);
  };
  const auto usual = [&](const Likelihood& likelihood, double in_full) {
    return ByLevel((1 - in_full - own) * likelihood.by_level);
  };
  Eigen::Array<double, level_count, fulls.size()> joint;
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
    estimates.push_back(summary_of(normalised(posterior), levels));
  }
  return estimates;
}

}  // namespace credence::theory
