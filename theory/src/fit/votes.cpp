#include "fit/votes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "tuning.hpp"

namespace credence::theory {
namespace {

/// Coordinate descent: given the others and its say, the best vote of one clause is a linear regression.
class DegreeFit {
 public:
  DegreeFit(const Sample& sample, float level)
      : sample_(sample), says_(sample.examples.size(), 1), votes_(sample.examples.size(), level) {
    for (std::size_t example = 0; example < says_.size(); ++example)
      squared_error_ += error(example) * error(example);
  }

  [[nodiscard]] double vote_bits() const { return std::log2(tuning::says.size()) + std::log2(facts()) + 1; }

  void improve(Vote& vote, const BodyColumn& column) {
    cases_.clear();
    for (std::size_t place = 0; place < column.examples.size(); ++place) {
      const Measure measure = column.measure(place, 0);
      if (measure.best > 0) cases_.push_back({column.examples[place], measure});
    }
    apply(vote, -1);
    vote = {};
    const double without = bits(squared_error_);
    double best = without - vote_bits();
    for (const float say : tuning::says) {
      const Vote offer = regress(say);
      apply(offer, 1);
      if (bits(squared_error_) < best) vote = offer;
      best = std::min(best, bits(squared_error_));
      apply(offer, -1);
    }
    apply(vote, 1);
  }

 private:
  struct Case {
    std::size_t example;
    Measure measure;
  };

  [[nodiscard]] double facts() const { return sample_.share * static_cast<double>(says_.size()); }
  [[nodiscard]] double error(std::size_t example) const {
    return votes_[example] / says_[example] - sample_.examples[example].strength;
  }
  [[nodiscard]] double bits(double squared_error) const {
    return facts() / 2 *
           std::log2(tuning::least_variance + squared_error / static_cast<double>(says_.size()));
  }

  void apply(Vote vote, double sign) {
    for (const auto& [example, measure] : cases_) {
      squared_error_ -= error(example) * error(example);
      says_[example] += sign * vote.say;
      votes_[example] += sign * vote.say * vote.degree(measure);
      squared_error_ += error(example) * error(example);
    }
  }

  /// Neither the level nor the slope is negative.
  [[nodiscard]] Vote regress(float say) const {
    double ones = 1e-9, measures = 0, squares = 1e-9, wanted = 0, products = 0;
    for (const auto& [example, measure] : cases_) {
      const double share = say / (says_[example] + say);
      const double gap = sample_.examples[example].strength - votes_[example] / (says_[example] + say);
      ones += share * share;
      measures += share * share * measure.best;
      squares += share * share * measure.best * measure.best;
      wanted += share * gap;
      products += share * gap * measure.best;
    }
    const double spread = ones * squares - measures * measures;
    double slope =
        spread > 1e-6 * ones * squares ? std::max(0.0, (ones * products - measures * wanted) / spread) : 0;
    if (wanted < slope * measures) slope = std::max(0.0, products / squares);
    return {say, static_cast<float>(std::max(0.0, (wanted - slope * measures) / ones)),
            static_cast<float>(slope)};
  }

  const Sample& sample_;
  std::vector<double> says_;  ///< by example
  std::vector<double> votes_;
  double squared_error_ = 0;
  std::vector<Case> cases_;
};

}  // namespace

double fit_votes(const Sample& sample, Theory& theory) {
  double total = 0;
  for (const Example& example : sample.examples) total += example.strength;
  theory.level = static_cast<float>(total / static_cast<double>(sample.examples.size()));
  if (theory.level == 1) return 0;

  // Clauses that share a body share a vote, and short paths go first since they say most of a degree.
  std::set<Body> bodies;
  std::vector<Clause*> voters;
  for (Clause& clause : theory.clauses) {
    if (bodies.insert(clause.body).second) voters.push_back(&clause);
  }
  std::ranges::stable_sort(voters, {}, [](const Clause* clause) {
    return std::pair(!clause->body.has_path, clause->body.path.length);
  });
  DegreeFit fit(sample, theory.level);
  for (int sweep = 0; sweep < tuning::sweeps; ++sweep) {
    for (Clause* clause : voters) fit.improve(clause->vote, sample.column_of(clause->body));
  }
  const auto votes = std::ranges::count_if(voters, [](const Clause* clause) { return clause->vote.say > 0; });
  return static_cast<double>(votes) * fit.vote_bits();
}

}  // namespace credence::theory
