// Reads intervals off histograms, and fills histograms from Beta distributions.
#include "results/intervals.hpp"

#include <algorithm>
#include <cmath>

#include "tuning.hpp"

namespace credence {
namespace {

constexpr double tail_mass = 0.05;

/// The place, in bins, below which that mass lies.
double place_of_mass(std::span<const float> bins, double mass) {
  std::size_t bin = 0;
  for (; bin + 1 < bins.size() && bins[bin] < mass; ++bin) mass -= bins[bin];
  return static_cast<double>(bin) + std::min(1.0, mass / bins[bin]);
}

TruthValue with_added(TruthValue value, double hits, double misses) {
  const double count = value.count + hits + misses;
  return {(value.strength * value.count + hits) / count, count};
}

}  // namespace

Interval central_interval(std::span<const float> bins, double strength) {
  const auto size = static_cast<double>(bins.size());
  return {std::min(place_of_mass(bins, tail_mass) / size, strength),
          std::max(place_of_mass(bins, 1 - tail_mass) / size, strength)};
}

void fill_histogram_of_interval(TruthValue value, bool is_asserted, std::span<float> bins) {
  if (!value.known() || value.count == certain) return fill_histogram(value, bins);
  if (is_asserted) return fill_histogram(with_added(value, 0.5, 0.5), bins);
  // Each half comes from the Beta that gives the end on its side.
  Histogram upper(bins.size());
  fill_histogram(with_added(value, 0, 0.5), bins);
  fill_histogram(with_added(value, 0.5, 0), upper);
  float below_lower = 0;
  float below_upper = 0;
  float below = 0;
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    below_lower += bins[bin];
    below_upper += upper[bin];
    const float next = std::max(std::min(below_lower, 0.5F), below_upper);
    bins[bin] = next - below;
    below = next;
  }
}

void reconcile(TruthValue value, bool is_asserted, Interval& interval, std::span<float> bins) {
  const auto size = static_cast<double>(bins.size());
  const auto agreeing = [&](double end, double mass) {
    const double place = place_of_mass(bins, mass);
    const double bin = std::min(std::floor(place), size - 1);
    return bin <= end * size && end * size <= bin + 1 ? end : place / size;
  };
  const Interval drawn{std::min(agreeing(interval.low, tail_mass), value.strength),
                       std::max(agreeing(interval.high, 1 - tail_mass), value.strength)};
  // Premises of strength 0 or 1 do not vary, though their counts leave doubt. Draws that are far narrower
  // than the count allows have missed that doubt, and then the interval is the one to keep.
  if (drawn.high - drawn.low < narrowest_draws * (interval.high - interval.low))
    return fill_histogram_of_interval(value, is_asserted, bins);
  interval = drawn;
}

}  // namespace credence
