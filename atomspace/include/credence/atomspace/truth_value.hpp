// A probability with the amount of evidence behind it.
#pragma once

#include <limits>
#include <span>
#include <vector>

namespace credence {

/// The count of a statement with confidence 1.
inline constexpr double certain = std::numeric_limits<double>::infinity();

/// Stands for Beta(strength * count, (1 - strength) * count). A count of 0 means unknown.
struct TruthValue {
  double strength = 0;
  double count = 0;

  [[nodiscard]] constexpr bool known() const { return count > 0; }
  friend bool operator==(const TruthValue&, const TruthValue&) = default;
};

[[nodiscard]] constexpr double confidence_of(double count, double k) {
  return count == certain ? 1 : count / (count + k);
}

[[nodiscard]] constexpr double count_of(double confidence, double k) {
  return confidence == 1 ? certain : k * confidence / (1 - confidence);
}

/// As `confidence_of`, but free of rounding: for the count of a confidence of 0.9 it gives exactly 0.9.
[[nodiscard]] double written_confidence(double count, double k);

/// Throws an Error unless the strength lies in [0, 1] and the count is not negative.
void check_value(TruthValue value);

/// Pools independent evidence by count. A certain value outweighs any other; two of them meet halfway.
[[nodiscard]] TruthValue revise(TruthValue first, TruthValue second);

struct Interval {
  double low = 0;
  double high = 1;
};

/// The central `mass` of the Beta with 1/2 added to both parameters, widened to hold the strength.
[[nodiscard]] Interval credible_interval(TruthValue value, double mass = 0.9);

/// The 90% interval of a value that inference gave. Its Beta is a fitted prediction, whose mass at 0 or 1 is
/// meant, so each end takes the 1/2 only where that widens the interval.
[[nodiscard]] Interval inferred_interval(TruthValue value);

/// The mass of equal bins over [0, 1]; it sums to 1.
using Histogram = std::vector<float>;

/// Fills `bins` with the histogram of the Beta that `value` stands for.
void fill_histogram(TruthValue value, std::span<float> bins);

}  // namespace credence
