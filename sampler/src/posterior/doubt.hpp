// Propagates the uncertainty of the strengths through conditioning, by finding the posteriors again under
// other strengths.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "credence/exact/junction/tabulator.hpp"
#include "worlds/job.hpp"
#include "worlds/spreads.hpp"
#include "worlds/strength_draws.hpp"

namespace credence::posterior {

/// How far the questions' probabilities move under each lane of strengths, by question and then lane. It may
/// be empty after a stop. A sampler uses other random numbers for each stream. Threads call it at once.
using Reevaluate = std::function<std::vector<double>(const junction::StrengthValues&, std::size_t stream)>;

/// For questions that have their estimates, whose counts it sets.
class Doubt {
 public:
  /// A noisy draw is made twice. The gap shows the noise, which is then taken out of the spread.
  static constexpr std::size_t replicates = 2;

  Doubt(const worlds::Job& job, std::span<const std::uint32_t> questions);

  [[nodiscard]] bool is_idle() const { return varying_.empty() || questions_.empty(); }
  [[nodiscard]] std::size_t strength_count() const { return varying_.size(); }
  /// Of drawing the strengths and tallying the questions once.
  [[nodiscard]] double work() const;

  /// The delta method, by finite differences. It is exact if there is a probe for each strength; otherwise
  /// they share probes with random signs (Hutchinson's estimator). `reevaluate` gets at most sixteen lanes at
  /// once.
  void count_to_first_order(std::size_t probes, const Reevaluate& reevaluate) const;

  struct Redrawing {
    std::uint32_t sweeps;
    double work;                   ///< of each
    std::size_t bytes;             ///< likewise
    bool has_first_order = false;  ///< whether the counts are good already, and draws should only lower them
    bool is_noisy = false;
  };
  /// Counts and histograms from draws of the strengths.
  void spread(const Redrawing& redrawing, const Reevaluate& reevaluate) const;

 private:
  [[nodiscard]] junction::StrengthValues draw(std::uint32_t sweep) const;
  void write_spread(worlds::Spreads& spreads, std::size_t row, const Redrawing& redrawing,
                    std::uint32_t sweeps, double noise) const;
  /// Where a stop leaves no time to find the counts, answers get that of the most doubtful strength.
  void count_after_stop() const;

  const worlds::Job& job_;
  std::span<const std::uint32_t> questions_;
  worlds::DrawnStrengths sources_;
  std::vector<std::uint32_t> varying_;  ///< the strengths, in the order of the sources
};

}  // namespace credence::posterior
