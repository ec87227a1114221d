// The arithmetic of the fold.
#include "tally.hpp"

#include <algorithm>
#include <cmath>

namespace credence::sampling {

Spread Spread::of(TruthValue value) {
  return around({1, value.strength, value.strength * value.strength}, value.count);
}

Spread Spread::around(const Moments& means, double count) {
  const double mean = std::clamp(means.mean(), 0.0, 1.0);
  const double square = means.squares / means.count;
  return {mean, square + (mean - square) / (count + 1)};
}

Spread Spread::mixed_with(Spread other, double share) const {
  return {std::lerp(mean, other.mean, share), std::lerp(square, other.square, share)};
}

double Spread::count(double cap) const {
  // Draws that are all 0 or 1 have the spread of a count of 0, which would read as unknown.
  constexpr double least_count = 1e-3;
  const double variance = square - mean * mean;
  if (variance <= 0) return cap;
  return std::min(std::max((mean - square) / variance, least_count), cap);
}

double settle_strength(double chained, double sampled, const Tally& tally) {
  const double noise = 2 * tally.diagnosis.error + 1 / tally.folded_draws;
  return std::abs(sampled - chained) <= noise ? chained : sampled;
}

double decayed_count(double count, double k, double decay) {
  if (count == certain) return count;
  // The root of n = c (1 - decay) n + (1 - c) count, where c = n / (n + k).
  return 2 * count / (1 + std::sqrt(1 + 4 * decay * count / k));
}

}  // namespace credence::sampling
