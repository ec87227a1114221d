// How each answer moves as the strengths are drawn: its variance, its histograms and the ends of its
// interval.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "credence/exact/first_order.hpp"
#include "job.hpp"
#include "strength_draws.hpp"
#include "tally.hpp"

namespace credence::worlds {

/// Draws come as distances from the answer at the stated strengths, so that floats keep a narrow spread.
/// Threads may work on different rows at once.
class Spreads {
 public:
  struct Variance {
    double value = 0;
    double error = 0;        ///< its standard error
    double mean_square = 0;  ///< of the distances
    double mean = 0;

    /// That of the Beta with the draws' own mean and `variance`. Skewed draws lie far from the stated value,
    /// about which no Beta could be so wide.
    [[nodiscard]] double count_for(exact::Chance stated, double variance) const;
  };

  /// There is a row for each question. Without `has_histograms`, only variances and raw draws are kept.
  Spreads(const Job& job, std::span<const std::uint32_t> questions, std::uint32_t sweeps,
          bool has_histograms);

  /// Sweeps must come in order.
  void add(std::size_t row, std::uint32_t sweep, float centre, const Draws& distances);

  /// Makes the last fold.
  [[nodiscard]] Variance finish(std::size_t row, std::uint32_t sweeps);
  /// Turns the raw distances into draws around the question's estimate, scaled by `narrowing`.
  void write_draws(std::size_t row, double narrowing = 1) const;
  /// Likewise for the interval; and writes the histograms.
  void write_histograms(std::size_t row, std::uint32_t sweeps, double narrowing = 1);

 private:
  struct Sums {
    sampling::Moments window;
    sampling::Folded folded;
    double squares;  ///< over all windows alike
    double fourths;
  };

  /// The greatest few of many numbers. It holds twice as many, and drops the lesser half when it is full.
  struct Tail {
    std::uint32_t size;
    float bar;  ///< what a number must exceed to matter
  };

  void fold(std::size_t row);
  void add_to_tail(std::size_t place, float value);
  [[nodiscard]] float greatest(std::size_t tail, std::size_t rank);

  const Job& job_;
  const SampleSettings& settings_;
  std::span<const std::uint32_t> questions_;
  std::size_t bins_;
  std::size_t tail_size_;

  std::vector<Sums> sums_;
  std::vector<std::uint32_t> window_bins_;
  std::vector<float> folded_bins_;  ///< empty with a single fold
  std::vector<Tail> tails_;         ///< for each row, the low one negated and the high one
  UnfilledVector<float> tail_values_;
};

}  // namespace credence::worlds
