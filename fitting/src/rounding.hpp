// Fitted numbers as they are written: with the digits that mean something, and no more.
#pragma once

#include <algorithm>
#include <cmath>

#include "credence/atomspace/truth_value.hpp"

namespace credence::fitting {

/// The power of ten that keeps so many digits of a probability's distance from 0 or from 1.
[[nodiscard]] inline double scale_for(double probability, int digits) {
  constexpr double most_decimals = 14;
  return std::pow(10, std::min(most_decimals,
                               digits - 1 - std::floor(std::log10(std::min(probability, 1 - probability)))));
}

[[nodiscard]] inline double rounded(double probability, int digits) {
  const double scale = scale_for(probability, digits);
  return std::round(probability * scale) / scale;
}

/// Four digits of the strength, and three of the confidence.
[[nodiscard]] inline TruthValue rounded(TruthValue value, double k) {
  return {rounded(value.strength, 4), count_of(rounded(confidence_of(value.count, k), 3), k)};
}

}  // namespace credence::fitting
