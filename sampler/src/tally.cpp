// The arithmetic of the fold.
#include "tally.hpp"

#include <algorithm>
#include <cmath>

#include "tuning.hpp"

namespace credence::sampling {

double Folded::add(const Moments& window, const SampleSettings& settings) {
  double added = window.count;
  if (settings.fold_weight) {
    // A last window that is shorter than the others weighs less.
    const double windows = settings.fold_every > 0 ? window.count / chain_count / settings.fold_every : 1;
    added = 1 - std::pow(1 - *settings.fold_weight, windows);
    weight *= 1 - added;
  }
  weight += added;
  const double share = weight > 0 ? added / weight : 1;
  moments.add(moments, -share);
  moments.add(window, share / window.count);
  draws += window.count;
  return share;
}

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
  const double variance = square - mean * mean;
  if (variance <= 0) return cap;
  return std::min(std::max((mean - square) / variance, tuning::least_count), cap);
}

double settle_strength(double chained, double sampled, double error, double draws) {
  const double noise = tuning::noise_errors * error + 1 / draws;
  return std::abs(sampled - chained) <= noise ? chained : sampled;
}

double decayed_count(double count, double k, double decay) {
  if (count == certain) return count;
  // The root of n = c (1 - decay) n + (1 - c) count, where c = n / (n + k).
  return 2 * count / (1 + std::sqrt(1 + 4 * decay * count / k));
}

}  // namespace credence::sampling
