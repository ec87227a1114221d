// Revision, and the Beta distribution behind a truth value. Intervals and histograms are computed for every
// printed row, so the Beta here trades the last digits for speed; the tests hold it against Boost.Math.
#include "credence/atomspace/truth_value.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/limits.hpp"

#include "credence/atomspace/log_gamma.hpp"

namespace credence {
namespace {

/// Past this count, rounding would cost more accuracy than the cap does.
constexpr double largest_count = 1e10;

/// The continued fraction of the incomplete Beta function (DLMF 8.17.22). It converges fast below the mean.
double beta_fraction(double a, double b, double x) {
  // The last two convergents, as numerator and denominator.
  double older_top = 1;
  double older_bottom = 1;
  double top = 1;
  double bottom = 1 - (a + b) * x / (a + 1);
  for (int step = 1; step < 1000; ++step) {
    const double m = step;
    const double middle = a + 2 * m;
    const double even = m * (b - m) * x / ((middle - 1) * middle);
    const double odd = -(a + m) * (a + b + m) * x / (middle * (middle + 1));
    older_top = top + even * older_top;
    older_bottom = bottom + even * older_bottom;
    top = older_top + odd * top;
    bottom = older_bottom + odd * bottom;
    if (std::abs(top * older_bottom - older_top * bottom) <= 1e-10 * std::abs(top * older_bottom)) break;
    if (step % 8 == 0) {  // keeps the terms from underflowing
      const double scale = 1 / bottom;
      older_top *= scale;
      older_bottom *= scale;
      top *= scale;
      bottom = 1;
    }
  }
  return top / bottom;
}

class Beta {
 public:
  Beta(double a, double b) : a_(a), b_(b), log_norm_(log_beta(a, b)) {}

  [[nodiscard]] Beta mirrored() const {
    Beta mirror = *this;
    std::swap(mirror.a_, mirror.b_);
    return mirror;
  }

  struct Point {
    double mass_below;
    double density;  ///< of the log-odds
  };

  /// Takes both x and 1 - x, since either may be tiny.
  [[nodiscard]] Point at(double x, double rest) const {
    const double log_x = std::log(x);
    const double log_rest = std::log(rest);
    const double log_density = a_ * log_x + b_ * log_rest - log_norm_;
    const bool lower = x * (a_ + b_ + 2) < a_ + 1;
    const double density = std::exp(log_density);
    if (std::min(a_, b_) > 5000) return {nearly_normal_mass(log_x - log_rest), density};
    if (density == 0) return {lower ? 0.0 : 1.0, 0};
    return {lower ? density * beta_fraction(a_, b_, x) / a_ : 1 - density * beta_fraction(b_, a_, rest) / b_,
            density};
  }

  /// For a `mass` up to 1/2 and parameters from 1/2. The logarithm of the mass is concave in the log-odds,
  /// so Halley's method settles in a step or two.
  [[nodiscard]] double lower_quantile(double mass) const {
    const auto [mean, deviation, skew] = log_odds_moments();
    const double z = -std::sqrt(-std::numbers::pi / 2 * std::log(4 * mass * (1 - mass))) * 1.017;
    double log_odds = mean + deviation * (z + skew / 6 * (z * z - 1));
    for (int step = 0; step < 50; ++step) {
      const double odds = std::exp(log_odds);
      const double rest = 1 / (1 + odds);
      const Point point = at(odds * rest, rest);
      const double slope = point.density / point.mass_below;
      const double newton = std::log(mass / point.mass_below) / slope;
      const double bend = a_ * rest - b_ * odds * rest - slope;
      const double move = newton / std::clamp(1 + newton * bend / 2, 0.5, 2.0);
      if (!std::isfinite(move)) break;
      log_odds += std::clamp(move, -3 * deviation, 3 * deviation);
      if (std::abs(move) < 0.01 * deviation) break;
    }
    return 1 / (1 + std::exp(-log_odds));
  }

 private:
  struct Moments {
    double mean;
    double deviation;
    double skew;
  };

  /// From the first terms of the polygamma series.
  [[nodiscard]] Moments log_odds_moments() const {
    const double over_a = 1 / (a_ - 0.5 + 1 / (12 * a_ + 1));
    const double over_b = 1 / (b_ - 0.5 + 1 / (12 * b_ + 1));
    const double deviation = std::sqrt(over_a + over_b);
    return {std::log(over_b / over_a), deviation, (over_b - over_a) / deviation};
  }

  [[nodiscard]] double nearly_normal_mass(double log_odds) const {
    const auto [mean, deviation, skew] = log_odds_moments();
    const double z = std::clamp((log_odds - mean) / deviation, -10.0, 10.0);
    return std::erfc((skew / 6 * (z * z - 1) - z) / std::numbers::sqrt2) / 2;
  }

  double a_;
  double b_;
  double log_norm_;
};

}  // namespace

double written_confidence(double count, double k) {
  const double computed = confidence_of(count, k);
  for (const double candidate : {std::round(computed * 1e14) / 1e14, computed, std::nextafter(computed, 0.0),
                                 std::nextafter(computed, 1.0)}) {
    if (count_of(candidate, k) == count) return candidate;
  }
  return computed;
}

void check_value(TruthValue value) {
  if (value.strength >= 0 && value.strength <= 1 && value.count >= 0) {
    if (value.count <= limits::count || value.count == certain) return;
    throw Error(Error::Kind::Limit, "a count is above the limit; give a certain statement confidence 1");
  }
  throw Error(Error::Kind::Input, "a strength must lie in [0, 1], and a count must not be negative");
}

TruthValue revise(TruthValue first, TruthValue second) {
  if (!second.known()) return first;
  if (!first.known()) return second;
  if (first.count == certain && second.count == certain)
    return {(first.strength + second.strength) / 2, certain};
  if (first.count == certain) return first;
  if (second.count == certain) return second;
  const double count = first.count + second.count;
  return {std::lerp(first.strength, second.strength, second.count / count), count};
}

Interval credible_interval(TruthValue value, double mass) {
  if (!value.known() || mass >= 1) return {};
  if (value.count == certain || mass <= 0) return {value.strength, value.strength};
  const double count = std::min(value.count, largest_count);
  const Beta beta(value.strength * count + 0.5, (1 - value.strength) * count + 0.5);
  const double tail = (1 - mass) / 2;
  return {value.strength == 0 ? 0 : std::min(value.strength, beta.lower_quantile(tail)),
          value.strength == 1 ? 1 : std::max(value.strength, 1 - beta.mirrored().lower_quantile(tail))};
}

Interval inferred_interval(TruthValue value) {
  if (!value.known() || value.count == certain) return credible_interval(value);
  const double count = std::min(value.count, largest_count);
  const auto lower_end = [&](double strength) {
    if (strength * count < 0.5) return 0.0;
    return std::min(strength, Beta(strength * count, (1 - strength) * count + 0.5).lower_quantile(0.05));
  };
  return {lower_end(value.strength), std::max(value.strength, 1 - lower_end(1 - value.strength))};
}

void fill_histogram(TruthValue value, std::span<float> bins) {
  if (bins.empty()) return;
  const auto size = static_cast<double>(bins.size());
  std::fill(bins.begin(), bins.end(), value.known() ? 0.0F : static_cast<float>(1 / size));
  if (!value.known()) return;

  const double count = std::clamp(value.count, 1e-12, largest_count);
  const double a = value.strength * count;
  const double b = (1 - value.strength) * count;
  if (value.count == certain || std::min(a, b) < 1e-100) {
    bins[std::min(bins.size() - 1, static_cast<std::size_t>(value.strength * size))] = 1;
    return;
  }
  const Beta beta(a, b);
  double below = 0;
  for (std::size_t bin = 0; bin < bins.size() && below < 1; ++bin) {
    const double edge = static_cast<double>(bin + 1) / size;
    const double mass = edge < 1 ? std::clamp(beta.at(edge, 1 - edge).mass_below, below, 1.0) : 1;
    bins[bin] = static_cast<float>(mass - below);
    below = mass;
  }
}

}  // namespace credence
