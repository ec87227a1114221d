// The information is the sum of the outer products of the items' scores. Its inverse shows what is lost
// because two sources that disagree could each be the one that errs.
#include "sources/sample_size.hpp"

#include <algorithm>
#include <numeric>

#include "matrices.hpp"
#include "tuning.hpp"

namespace credence::fitting {

std::vector<double> equivalent_sample_sizes(const DawidSkene& fit) {
  const Ballots& ballots = fit.ballots();
  const std::size_t voters = ballots.sources.size();
  const auto figure_of = [&](std::size_t voter) { return fit.model().voters[voter].reliability.strength; };
  const auto spread_of = [&](std::size_t voter) { return figure_of(voter) * (1 - figure_of(voter)); };

  std::vector<std::size_t> busiest(voters);
  std::iota(busiest.begin(), busiest.end(), 0);
  std::ranges::stable_sort(busiest, std::greater{},
                           [&](std::size_t voter) { return fit.records()[voter].votes; });
  busiest.resize(std::min(voters, tuning::most_joint_sources));
  std::vector<std::optional<Eigen::Index>> places(voters);
  for (Eigen::Index place = 0; const std::size_t voter : busiest) places[voter] = place++;

  std::vector<double> sizes(voters);
  Matrix information = Matrix::Zero(std::ssize(busiest), std::ssize(busiest));
  std::vector<std::pair<std::uint32_t, double>> scores;
  for (std::size_t item = 0; item < ballots.size(); ++item) {
    scores.clear();
    for (std::size_t place = ballots.ends[item]; place < ballots.ends[item + 1]; ++place) {
      const Vote& vote = ballots.votes[place];
      if (scores.empty() || scores.back().first != vote.source) scores.emplace_back(vote.source, 0);
      scores.back().second +=
          vote.weight * std::sqrt(vote.freshness) * (fit.rightness()[place] - figure_of(vote.source));
    }
    for (const auto& [voter, score] : scores) sizes[voter] += score * score / spread_of(voter);
    std::erase_if(scores, [&](const auto& score) { return !places[score.first]; });
    for (const auto& [one, first] : scores) {
      for (const auto& [other, second] : scores) information(*places[other], *places[one]) += first * second;
    }
  }
  // A source that is never seen to err has scores near 0, which understate its information. So each row is
  // scaled to what the truth's own doubt leaves of its votes (Louis' formula).
  std::vector<double> louis(voters);
  for (std::size_t place = 0; const Vote& vote : ballots.votes) {
    const double right = fit.rightness()[place++];
    louis[vote.source] += vote.count() * (1 - vote.weight * right * (1 - right) / spread_of(vote.source));
  }
  Vector scales(information.rows());
  for (std::size_t voter = 0; voter < voters; ++voter) {
    const double wanted = std::max(louis[voter], 0.0);
    if (places[voter]) scales(*places[voter]) = sizes[voter] > 0 ? std::sqrt(wanted / sizes[voter]) : 0;
    sizes[voter] = wanted;
  }
  information = scales.asDiagonal() * information * scales.asDiagonal();
  for (const std::size_t voter : busiest)
    information(*places[voter], *places[voter]) += fit.prior_counts()[voter] * spread_of(voter);
  const Matrix covariance = inverse_of(information);
  for (const std::size_t voter : busiest)
    sizes[voter] = std::max(
        0.0, 1 / (covariance(*places[voter], *places[voter]) * spread_of(voter)) - fit.prior_counts()[voter]);
  return sizes;
}

}  // namespace credence::fitting
