#include "theory/ceilings.hpp"

#include <limits>

#include "credence/atomspace/parallel.hpp"

namespace credence::theory {
namespace {

constexpr std::array ceiling_levels{1.0, 0.93, 0.85, 0.7, 0.5, 0.3, 0.15, 0.06, 0.02};
/// The prior: the share of relations that have each.
constexpr std::array usual_shares{0.7, 0.22, 0.05, 0.01, 0.004, 0.004, 0.004, 0.004, 0.004};

/// Pairs with a common end rise and fall together, so the counts say less than a likelihood makes of them.
constexpr double trust = 0.5;

using ByCeiling = Eigen::Array<double, ceiling_levels.size(), 1>;

/// In nats. A low ceiling may also suit the shape of the line, but not where the best-supported pairs pass
/// it.
double loss(const ScoreCensus& census, double completeness, double ceiling) {
  constexpr double clear_excess = 4;
  const double stated_share = ceiling * completeness / (1 - completeness + ceiling * completeness);
  if (ceiling < 1 && census.excess_over(stated_share) > clear_excess)
    return std::numeric_limits<double>::infinity();
  return census.fit_line(completeness, ceiling).loss;
}

}  // namespace

std::vector<double> estimate_ceilings(std::span<const ScoreCensus* const> censuses,
                                      std::span<const double> completenesses) {
  const ByCeiling levels(ceiling_levels.data());
  std::vector<double> ceilings(censuses.size());
  parallel_each(censuses.size(), 1, [&](std::size_t place) {
    const ByCeiling losses = levels.unaryExpr(
        [&](double ceiling) { return loss(*censuses[place], completenesses[place], ceiling); });
    const ByCeiling weights =
        ByCeiling(usual_shares.data()) * (trust * (losses.minCoeff() - losses)).max(-500).exp();
    ceilings[place] = (weights * levels).sum() / weights.sum();
  });
  return ceilings;
}

}  // namespace credence::theory
