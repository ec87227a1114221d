// An analysis of variance over the halves of the chains.
#include "diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "tuning.hpp"

namespace credence {
namespace sampling {

Pieces::Pieces(const Draws& chain_distances, Deviation deviation, std::uint32_t sweeps) {
  if (sweeps == 0) return;
  double distances = 0;
  double squared_totals = 0;
  for (const double total : chain_distances.lanes) {
    distances += total;
    squared_totals += total * total;
  }
  const double centre = deviation.centre;
  count = chain_count;
  const double draws = count * sweeps;
  const double shift = centre * (2 * distances + draws * centre);
  moments = {draws, distances + draws * centre, deviation.squares + shift};
  explained = squared_totals / sweeps + shift;
}

void Pieces::add(const Pieces& other) {
  moments.add(other.moments);
  count += other.count;
  explained += other.explained;
}

Diagnosis diagnose(const Pieces& halves, double draws, bool lags) {
  const Moments& all = halves.moments;
  const double at_mean = all.sum * all.mean();
  const double variance = std::max(0.0, all.squares - at_mean) / (all.count - 1);
  if (!lags || all.count == halves.count) return {.error = std::sqrt(variance / draws)};

  // The pieces are batches, so the variance between them allows for the correlation within each.
  const double between = std::max(0.0, halves.explained - at_mean) / (halves.count - 1);
  const double within = (all.squares - halves.explained) / (all.count - halves.count);
  const double length = all.count / halves.count;
  Diagnosis diagnosis{.error = std::sqrt(std::max(between, variance) / draws)};
  if (between / length < tuning::negligible_gap * tuning::negligible_gap) return diagnosis;
  diagnosis.r_hat = within < tuning::stuck_share * between / length
                        ? std::numeric_limits<double>::infinity()
                        : std::sqrt((length - 1 + between / within) / length);
  return diagnosis;
}

bool Diagnosis::disagrees() const { return r_hat > tuning::greatest_r_hat; }

std::optional<Unsettled::State> Diagnosis::fault() const {
  if (std::isinf(r_hat)) return Unsettled::State::Stuck;
  if (disagrees()) return Unsettled::State::Mixing;
  if (error > tuning::greatest_error) return Unsettled::State::Noisy;
  return std::nullopt;
}

bool Diagnosis::is_fine(double mean) const {
  const double relative = tuning::fine_relative_error * std::min(mean, 1 - mean);
  return r_hat <= tuning::fine_r_hat &&
         error <= std::clamp(relative, tuning::least_error, tuning::fine_error);
}

}  // namespace sampling

std::string describe(const Unsettled& unsettled) {
  if (unsettled.state == Unsettled::State::Stuck) {
    return "has chains that are stuck at different values, and more sweeps are unlikely to help; "
           "soften the constraints that bear on it, or in a loop sample it with the gibbs dynamics or give "
           "its atoms more evidence";
  }
  if (unsettled.state == Unsettled::State::Mixing) {
    return fmt::format("has chains that do not agree yet (R-hat {:.2f}); give it more sweeps, or focus on it",
                       unsettled.r_hat);
  }
  return fmt::format("has a sampling error of {:.3f}; four times the sweeps would halve it", unsettled.error);
}

}  // namespace credence
