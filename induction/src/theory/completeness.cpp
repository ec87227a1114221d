#include "theory/completeness.hpp"

#include <boost/math/tools/minima.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "credence/atomspace/parallel.hpp"
#include "credence/induction/rule_learning.hpp"

namespace credence::theory {
namespace {

/// No relation is taken to be more or less complete than this. The last stands for one that is stated in
/// full.
constexpr std::array completeness_levels{
    least_completeness, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.94, 0.97, 0.995};
constexpr int level_count = completeness_levels.size();

using ByLevel = Eigen::Array<double, level_count, 1>;

/// In nats. Where the facts cannot tell two shares apart, the lower wins.
double prejudice_against(double completeness) { return -4 * std::log(1 - completeness); }

/// What one relation says of its completeness.
class Testimony {
 public:
  Testimony() = default;
  Testimony(const ScoreCensus& census, std::size_t relations)
      : census_(&census), by_chance_(std::log(static_cast<double>(relations))) {
    const ByLevel levels(completeness_levels.data());
    const ByLevel misfits = levels.unaryExpr([&](double level) { return census.fit_line(level).loss; });
    least_misfit_ = misfits.minCoeff();
    const ByLevel losses =
        levels.binaryExpr(misfits, [&](double level, double misfit) { return loss(level, misfit); });
    likelihoods_ = (losses.minCoeff() - losses).max(-500).exp();
    // Any relation could be a full one with weak rules. It counts as one only where a rule shows it, as
    // closely as so many facts can.
    const double nearly_all = std::max(0.93, 0.98 - 0.3 / std::sqrt(census.precision()));
    if (census.top_share() < nearly_all && census.excess_over(nearly_all) < 2)
      likelihoods_[level_count - 1] = 0;
  }

  [[nodiscard]] const ByLevel& likelihoods() const { return likelihoods_; }
  /// In nats.
  [[nodiscard]] double loss(double completeness) const {
    return loss(completeness, census_->fit_line(completeness).loss);
  }

 private:
  /// The shape of the line may be wrong, so its misfit counts only so far. Against too low a completeness the
  /// counts speak as well, once they show more than the best of so many relations does by chance.
  [[nodiscard]] double loss(double completeness, double misfit) const {
    constexpr double most_by_shape = 2;
    return std::min(misfit - least_misfit_, most_by_shape) +
           std::max(0.0, census_->excess_over(completeness) - by_chance_);
  }

  const ScoreCensus* census_ = nullptr;
  double by_chance_ = 0;
  double least_misfit_ = 0;
  ByLevel likelihoods_;
};

struct Population {
  int common = 0;  ///< the level of all but the exceptions
  ByLevel shares;
};

Population likeliest_population(std::span<const Testimony> testimonies) {
  Population best;
  double least = std::numeric_limits<double>::infinity();
  for (int common = 0; common + 1 < level_count; ++common) {
    for (const double in_full : {0.005, 0.05, 0.2, 0.5, 0.8}) {
      constexpr double in_between = 0.01;
      const int higher = level_count - common - 1;
      ByLevel shares = ByLevel::Zero();
      shares.tail(higher) = in_between / higher;
      shares[level_count - 1] += in_full;
      shares[common] = 1 - in_full - in_between;
      double loss = prejudice_against(completeness_levels[common]);
      for (const Testimony& one : testimonies) loss -= std::log((shares * one.likelihoods()).sum());
      if (loss < least) best = {common, shares};
      least = std::min(least, loss);
    }
  }
  return best;
}

/// The completeness near that level which fits these relations best.
double refine_level(int level, std::span<const Testimony> testimonies) {
  std::vector<double> losses(testimonies.size());
  const auto loss = [&](double completeness) {
    parallel_each(losses.size(), 1,
                  [&](std::size_t place) { losses[place] = testimonies[place].loss(completeness); });
    return std::accumulate(losses.begin(), losses.end(), prejudice_against(completeness));
  };
  constexpr int digits = 10;
  return boost::math::tools::brent_find_minima(loss, completeness_levels[std::max(level - 1, 0)],
                                               completeness_levels[level + 1], digits)
      .first;
}

}  // namespace

std::vector<double> estimate_completenesses(std::span<const ScoreCensus* const> censuses) {
  std::vector<Testimony> testimonies(censuses.size());
  parallel_each(censuses.size(), 1, [&](std::size_t place) {
    testimonies[place] = Testimony(*censuses[place], censuses.size());
  });
  const Population population = likeliest_population(testimonies);

  std::vector<double> estimates(censuses.size());
  std::vector<Testimony> usual;
  for (std::size_t place = 0; place < censuses.size(); ++place) {
    Eigen::Index level = 0;
    (population.shares * testimonies[place].likelihoods()).maxCoeff(&level);
    if (level == population.common) {
      usual.push_back(testimonies[place]);
    } else {
      // A few pairs that happen to be all stated are not enough: much of the relation has to show it.
      estimates[place] = std::min(completeness_levels[level], censuses[place]->top_share());
    }
  }
  const double common = refine_level(population.common, usual);
  for (double& estimate : estimates) estimate = std::max(estimate, common);
  return estimates;
}

}  // namespace credence::theory
