// What weighting and Gibbs sampling both take and give.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "credence/atomspace/run_control.hpp"
#include "diagnostics.hpp"
#include "posterior/lane_worlds.hpp"
#include "posterior/tuning.hpp"

namespace credence::posterior {

/// Wide events become shallow trees, and a coin never hides a certain reason.
inline constexpr junction::Shape sampled_gates{
    .fan_in = tuning::fan_in, .chains = false, .isolates_coins = true};

struct Task {
  const LaneModel& model;  ///< at the stated strengths
  std::span<const Test> questions;
  const RunControl& control;
  std::uint64_t seed = 1;
  double work = tuning::sampling_work;
  /// Exactly so many. Without it, sampling ends once all errors are small, or the work is spent.
  std::optional<std::uint64_t> sweeps;

  [[nodiscard]] std::uint64_t affordable_sweeps(double work_each) const {
    return sweeps.value_or(std::max(tuning::least_sweeps, static_cast<std::uint64_t>(work / work_each)));
  }
};

/// The rounds of draws that so many worlds of each lane afford.
[[nodiscard]] inline std::uint32_t rounds_in(std::uint64_t worlds) {
  return static_cast<std::uint32_t>(
      std::clamp(worlds / (4 * tuning::least_worlds_per_draw), tuning::least_rounds, tuning::most_rounds));
}

struct Estimates {
  std::vector<double> means;  ///< by question; empty if no possible world was found
  std::vector<sampling::Diagnosis> diagnoses;
  std::uint64_t worlds = 0;
  std::uint64_t sweeps = 0;

  [[nodiscard]] bool are_fine() const {
    // Rare events are not held to a relative error, which would use up the budget of every program that has
    // one.
    return std::ranges::all_of(diagnoses, [](const sampling::Diagnosis& one) { return one.is_fine(0.5); });
  }
  [[nodiscard]] bool has_fault() const {
    return std::ranges::any_of(diagnoses,
                               [](const sampling::Diagnosis& one) { return one.fault().has_value(); });
  }
  [[nodiscard]] double worst_error() const {
    double worst = 0;
    for (const sampling::Diagnosis& one : diagnoses) worst = std::max(worst, one.error);
    return worst;
  }
};

}  // namespace credence::posterior
