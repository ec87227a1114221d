// Leave-one-out likelihood on an even sample of the votes, maximised by Brent's method.
#include "sources/dependence.hpp"

#include <boost/math/tools/minima.hpp>
#include <cmath>

#include "tuning.hpp"

namespace credence::fitting {

double dependence_of(const DawidSkene& fit) {
  const Ballots& ballots = fit.ballots();
  if (ballots.kind == Ballots::Kind::Lists) return 0;
  double pairs = 0;
  for (std::size_t item = 0; item < ballots.size(); ++item) pairs += std::pow(ballots[item].size(), 2);
  const auto stride = static_cast<std::size_t>(pairs / tuning::pairs_for_dependence) + 1;

  sources::ConfusionModel model = fit.model();
  std::vector<Vote> others;
  std::vector<sources::Candidate> candidates;
  const auto cost = [&](double dependence) {
    model.dependence = dependence;
    double sum = 0;
    for (std::size_t item = 0; item < ballots.size(); ++item) {
      const std::span<const Vote> votes = ballots[item];
      for (std::size_t place = item % stride; place < votes.size(); place += stride) {
        others.assign(votes.begin(), votes.end());
        for (Vote& other : others) other.weight = other.source == votes[place].source ? 0 : other.weight;
        model.weigh(others, candidates);
        sum -= votes[place].count() * std::log(model.chance_of(votes[place], candidates));
      }
    }
    return sum;
  };
  constexpr int bits = 8;
  const auto [best, least] = boost::math::tools::brent_find_minima(cost, 0.0, 1.0, bits);
  return least < cost(0) - tuning::price_of_dependence ? best : 0;
}

}  // namespace credence::fitting
