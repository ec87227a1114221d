// Sums log-likelihoods. A source without a table adds to its own value alone, since it treats all others
// alike.
#include "credence/rules/sources/confusion.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace credence::sources {

double freshness_of(std::span<const Vote> votes) {
  return votes.empty() ? 1 : std::ranges::max(votes, {}, &Vote::freshness).freshness;
}

void share_votes(std::span<Vote> votes) {
  std::ranges::sort(votes, {}, [](const Vote& vote) {
    return std::tuple(vote.source, vote.value, vote.weight, vote.freshness);
  });
  for (auto first = votes.begin(), last = first; first != votes.end(); first = last) {
    double sum = 0;
    for (; last != votes.end() && last->source == first->source; ++last) sum += last->count();
    const double latest = freshness_of({first, last});
    for (Vote& vote : std::span(first, last))
      vote = {vote.source, vote.value, vote.count() / std::max(sum, latest), latest};
  }
}

void ConfusionModel::count_silence() {
  log_silence.assign(2, 0);
  for (const Voter& voter : voters) {
    for (std::size_t truth = 0; truth < 2 && !voter.log_table.empty(); ++truth)
      log_silence[truth] += voter.log_table[2 * truth + Fails];
  }
}

void ConfusionModel::weigh(std::span<const Vote> votes, std::vector<Candidate>& candidates) const {
  const std::size_t known = prevalence.size();
  const auto listed = static_cast<std::uint32_t>(is_tabled() ? known : 0);
  candidates.clear();
  for (std::uint32_t value = 0; value < listed; ++value) candidates.push_back({value});
  for (const Vote& vote : votes) {
    if (vote.value >= listed) candidates.push_back({vote.value});
  }
  const auto others = candidates.begin() + listed;
  std::ranges::sort(others, candidates.end(), {}, &Candidate::value);
  const auto is_same = [](const Candidate& a, const Candidate& b) { return a.value == b.value; };
  candidates.erase(std::unique(others, candidates.end(), is_same), candidates.end());
  if (candidates.empty()) return;
  const auto values = static_cast<double>(std::max<std::size_t>({known, candidates.back().value + 1, 2}));

  // Until the end, a candidate's `probability` is its logarithm, beside 0 for a value that no vote favours.
  double rest = 1;
  for (Candidate& candidate : candidates) {
    const double prior = candidate.value < known ? prevalence[candidate.value] : 1 / values;
    rest -= prior;
    candidate.probability =
        std::log(prior) + (candidate.value < log_silence.size() ? log_silence[candidate.value] : 0);
  }
  const double latest = freshness_of(votes);
  double total = 0;
  for (const Vote& vote : votes) total += vote.count() / latest;
  const double design_effect = 1 + std::max(0.0, total - 1) * dependence;
  for (Vote vote : votes) {
    vote.weight = vote.count() / (latest * design_effect);
    const Voter& voter = voters[vote.source];
    const double reliability = voter.reliability.strength;
    const double wrong = (1 - reliability) / (values - 1);
    if (voter.log_table.empty() || vote.value >= known) {
      std::ranges::lower_bound(candidates, vote.value, {}, &Candidate::value)->probability +=
          vote.weight * std::log(reliability / wrong);
      continue;
    }
    for (Candidate& candidate : candidates) {
      const std::size_t row = candidate.value * known;
      const double said = candidate.value < known ? voter.log_table[row + vote.value] : std::log(wrong);
      candidate.probability +=
          vote.weight * (log_silence.empty() ? said : said - voter.log_table[row + Fails]);
    }
  }

  const double log_rest = listed == 0 && rest > 0 ? std::log(rest) : -HUGE_VAL;
  const double greatest =
      std::max(log_rest, std::ranges::max(candidates, {}, &Candidate::probability).probability);
  double sum = std::exp(log_rest - greatest);
  for (Candidate& candidate : candidates)
    sum += candidate.probability = std::exp(candidate.probability - greatest);
  for (Candidate& candidate : candidates) candidate.probability /= sum;
}

double ConfusionModel::chance_of(const Vote& vote, std::span<const Candidate> candidates) const {
  const Voter& voter = voters[vote.source];
  const std::size_t known = prevalence.size();
  if (voter.log_table.empty()) {
    const double right = std::ranges::lower_bound(candidates, vote.value, {}, &Candidate::value)->probability;
    return right * voter.reliability.strength +
           (1 - right) * (1 - voter.reliability.strength) / static_cast<double>(known - 1);
  }
  double chance = 0;
  for (const auto [truth, probability] : candidates)
    chance += probability * std::exp(voter.log_table[truth * known + vote.value]);
  return chance;
}

}  // namespace credence::sources
