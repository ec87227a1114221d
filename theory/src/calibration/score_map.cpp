#include "calibration/score_map.hpp"

#include <Eigen/LU>

#include <cmath>

#include "tuning.hpp"

namespace credence::theory {
namespace {

using Bins = Eigen::ArrayXd;

Bins softplus(const Bins& values) { return values.max(0) + (-values.abs()).exp().log1p(); }
Bins chances_of(const Bins& log_odds) { return (1 + (-log_odds).min(600).exp()).inverse(); }

/// The log-odds of each bin, with their derivatives by the line's value there.
struct Link {
  Bins log_odds;
  Bins slopes;
};

struct Line {
  double height = 0;
  double log_slope = 0;
  double loss = 0;  ///< in nats

  [[nodiscard]] Bins at(const Bins& scores) const { return height + std::exp(log_slope) * scores; }
};

/// A binomial regression on a line in the score, by Fisher scoring.
struct Regression {
  Bins scores;
  Bins yes;
  Bins no;
  tuning::Normal height;  ///< the prior of the line at the score 0

  template <class LinkOf>
  [[nodiscard]] Line fit(Line line, const LinkOf& link_of) const {
    const Eigen::Vector2d prior(1 / height.variance, 1 / tuning::log_slope_variance);
    const auto measure = [&](Line& any) {
      Link link = link_of(any.at(scores));
      any.loss = ((yes + no) * softplus(link.log_odds) - yes * link.log_odds).sum() +
                 prior.dot(Eigen::Vector2d(any.height - height.mean, any.log_slope).cwiseAbs2()) / 2;
      return link;
    };
    Link link = measure(line);
    for (int step = 0; step < tuning::most_line_steps; ++step) {
      const Bins chances = chances_of(link.log_odds);
      const Bins errors = ((yes + no) * chances - yes) * link.slopes;
      const Bins weights = (yes + no) * chances * (1 - chances) * link.slopes.square();
      const Bins rises = std::exp(line.log_slope) * scores;
      const Eigen::Vector2d gradient(errors.sum() + prior[0] * (line.height - height.mean),
                                     (errors * rises).sum() + prior[1] * line.log_slope);
      const double mixed = (weights * rises).sum();
      const Eigen::Matrix2d information{{weights.sum() + prior[0], mixed},
                                        {mixed, (weights * rises.square()).sum() + prior[1]}};
      Eigen::Vector2d move = -information.inverse() * gradient;
      move /= std::max({1.0, std::abs(move[0]) / tuning::longest_move, std::abs(move[1])});
      const double before = line.loss;
      for (; line.loss == before && -gradient.dot(move) > tuning::negligible_nats; move /= 2) {
        Line next{line.height + move[0], line.log_slope + move[1]};
        Link moved = measure(next);
        if (!(next.loss < before)) continue;
        line = next;
        link = std::move(moved);
      }
      if (line.loss == before) break;
    }
    return line;
  }
};

/// By bin, the posterior mean of the probability that an unstated pair is true.
Bins mean_probabilities(const Regression& counts, const Completeness& completeness) {
  const ByLevel ceilings = levels() / (1 - levels());
  Eigen::ArrayXXd ratios(counts.scores.size(), ceilings.size());
  ByLevel losses;
  // The highest ceiling bends the curve least, and each fit starts from the one before.
  Line line;
  for (Eigen::Index level = ceilings.size(); level-- > 0;) {
    line = counts.fit(line, [&](const Bins& sums) {
      return Link{std::log(ceilings[level]) - softplus(-sums), chances_of(-sums)};
    });
    ratios.col(level) = ceilings[level] * chances_of(line.at(counts.scores));
    losses[level] = line.loss;
  }

  // Given a completeness, the ceiling is its own, or any lower one.
  const ByLevel fits = (losses.minCoeff() - losses).max(-600).exp();
  const ByLevel sure = completeness.chance_of_sure * fits;
  const ByLevel weak = (1 - completeness.chance_of_sure) * fits * weak_rule_prior();
  Bins mean = Bins::Zero(ratios.rows());
  Bins weak_ratios = mean;
  double weak_total = 0;
  for (Eigen::Index level = 0; level < ceilings.size(); ++level) {
    weak_ratios += weak[level] * ratios.col(level);
    weak_total += weak[level];
    mean += (sure[level] * ratios.col(level) + weak_ratios) / (sure[level] + weak_total) *
            (completeness.posterior[level] / ceilings[level]);
  }
  return mean.min(1);
}

}  // namespace

ScoreMap fit_score_map(const ScoreCensus& census, const Completeness& completeness, bool may_be_sure) {
  const Eigen::Index size = std::ssize(census.bins());
  Bins scores(size), stated(size), unstated(size);
  for (Eigen::Index place = 0; const ScoreCensus::Bin& bin : census.bins()) {
    scores[place] = bin.score;
    stated[place] = bin.stated;
    unstated[place++] = bin.unstated;
  }
  const double centre = census.best_group().score;
  scores -= centre;
  const Bins truths = mean_probabilities({scores, census.sampled_share() * stated,
                                          census.sampled_share() * unstated, tuning::height_under_ceiling},
                                         completeness)
                          .min(may_be_sure ? 1 : 0.5);

  // A bin may have no unstated pair yet, so it also counts for the missing facts that its stated ones imply.
  const Bins pairs = unstated + stated * (1 / completeness.share - 1);
  const Regression average{scores, pairs * truths, pairs * (1 - truths), tuning::any_height};
  ScoreMap best;
  double least = HUGE_VAL;
  const auto try_knee = [&](Knee knee, Line start, double price) {
    const Line line = average.fit(start, [&](const Bins& sums) {
      return Link{sums - (1 - knee.share) * (sums - knee.start).max(0),
                  (sums > knee.start).select(knee.share, Bins::Ones(size))};
    });
    if (line.loss + price < least)
      best = {std::exp(line.log_slope), line.height - std::exp(line.log_slope) * centre, knee};
    least = std::min(least, line.loss + price);
    return line;
  };
  const Line usual = try_knee(may_be_sure ? tuning::usual_knee : tuning::knee_of_even_odds, {}, 0);
  if (!may_be_sure) return best;
  for (const float share : tuning::knee_shares) {
    Line line = usual;
    for (int place = 0; place < tuning::knee_starts; ++place)
      line = try_knee({tuning::usual_knee.start - tuning::knee_spacing * static_cast<float>(place), share},
                      line, tuning::nats_of_a_knee);
  }
  return best;
}

}  // namespace credence::theory
