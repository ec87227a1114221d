// Expectation-maximisation for one relation's model of its sources, with priors that are fitted too. Each
// source's figure is drawn towards that of all sources, and its table towards what its figure and the common
// confusions give.
#pragma once

#include <vector>

#include "sources/ballots.hpp"
#include "sources/shrinkage.hpp"

namespace credence::fitting {

/// A source's votes, and how many of them are expected to be right.
struct Record {
  double right = 0;
  double votes = 0;
};

class DawidSkene {
 public:
  /// It starts from what gold says of the sources, or else from the shares of the votes. The ballots must
  /// outlive it.
  explicit DawidSkene(const Ballots& ballots);

  [[nodiscard]] const Ballots& ballots() const { return ballots_; }
  [[nodiscard]] const sources::ConfusionModel& model() const { return model_; }
  /// By voter.
  [[nodiscard]] const std::vector<Record>& records() const { return records_; }
  /// By vote, the probability that it is right.
  [[nodiscard]] const std::vector<double>& rightness() const { return rightness_; }
  /// The prior of a source's figure, and what it is for each voter with its record elsewhere.
  [[nodiscard]] TruthValue newcomer() const { return newcomer_; }
  [[nodiscard]] const std::vector<double>& prior_counts() const { return prior_counts_; }
  /// The count behind one row of a voter's table, and behind the prevalences.
  [[nodiscard]] double count_of_row(std::uint32_t voter, std::size_t truth) const;
  [[nodiscard]] double count_of_prevalence() const;

  /// Fits the model to the items' probabilities. `elsewhere` is what each voter's other relations are worth
  /// here.
  void maximise(std::span<const Record> elsewhere, bool fits_priors);
  /// Weighs the items by the model, and returns the most that a probability has moved.
  double expect();

 private:
  static constexpr std::uint32_t no_table = ~std::uint32_t{0};

  /// Returns whether there is any.
  bool rate_by_gold();
  template <class Weigh>
  double set_items(const Weigh& weigh);
  [[nodiscard]] std::span<const sources::Candidate> candidates_of(std::size_t item) const {
    return std::span(candidates_).subspan(starts_[item], starts_[item + 1] - starts_[item]);
  }
  void fit_figures(std::span<const Record> elsewhere, bool fits_priors);
  void fit_prevalence(bool fits_priors);
  void fit_tables(bool fits_priors);
  void fit_lists();

  const Ballots& ballots_;
  std::size_t size_;  ///< of the values
  sources::ConfusionModel model_;
  std::vector<std::size_t> starts_{0};  ///< of each item's candidates, of which the last may be padding
  std::vector<sources::Candidate> candidates_;
  std::vector<double> rightness_;
  std::vector<Record> records_;
  std::vector<std::uint32_t> tables_;  ///< by voter, its place among those with a table
  std::size_t table_count_ = 0;
  TruthValue newcomer_;
  std::vector<double> prior_counts_;
  CountRows truths_;
  CountRows confusions_;  ///< by table, then true value
  double prevalence_count_ = 0;
  double common_count_ = 0;
  double table_prior_count_ = 0;
};

}  // namespace credence::fitting
