// Likelihood weighting: independent worlds, each weighed by how well it explains the observations.
#pragma once

#include "posterior/sampling.hpp"

namespace credence::posterior {

class Weighting {
 public:
  explicit Weighting(const Task& task);

  /// Draws worlds while the effective sample promises to be large, and returns whether it did to the end.
  bool run_while_effective();
  /// Draws the rest of the worlds that the budget allows, whatever their weights.
  void run();

  /// Kish's effective sample size; and as it would be with all the budget spent.
  [[nodiscard]] double effective_sample() const;
  [[nodiscard]] double projected_sample() const;
  [[nodiscard]] Estimates estimates() const;

  /// Each question's probability under each lane's strengths, all from the same random numbers. It is NaN in
  /// a lane that finds no possible world. The work is that of one of so many `rounds`.
  [[nodiscard]] std::vector<Draws> redraw(const LaneModel& model, std::size_t rounds,
                                          std::size_t stream) const;
  [[nodiscard]] std::uint32_t affordable_rounds() const { return rounds_in(most_batches_ / 2); }

 private:
  /// Sums of weights in each lane, as multiples of e to the power of `shifts`.
  struct LaneSums {
    Draws shifts;
    std::vector<Draws> weights;  ///< by test
    std::vector<Draws> squares;
  };

  [[nodiscard]] LaneSums weigh(const LaneModel& model, std::uint64_t first_batch, std::uint64_t end_batch,
                               bool is_coupled) const;
  void pool(const LaneSums& sums);
  /// Doubles the worlds. Returns whether more are wanted.
  bool advance();

  Task task_;
  Sites sites_;
  Sites later_sites_;        ///< of what the observations do not rest on
  std::vector<Test> tests_;  ///< the questions, then one that all worlds pass
  double batch_work_;
  std::uint64_t most_batches_;
  std::uint64_t batches_ = 0;
  double shift_ = log_zero;
  std::vector<double> weights_;
  std::vector<double> squares_;
};

}  // namespace credence::posterior
