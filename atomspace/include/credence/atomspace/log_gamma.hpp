// The logarithms of the gamma and beta functions, for positive arguments and any number of threads.
#pragma once

#include <algorithm>
#include <cmath>

namespace credence {

[[nodiscard]] inline double log_gamma(double value) {
  int sign = 0;
  return lgamma_r(value, &sign);  // std::lgamma writes a global
}

[[nodiscard]] inline double log_beta(double a, double b) {
  const auto [small, large] = std::minmax(a, b);
  if (large < 1e4) return log_gamma(a) + log_gamma(b) - log_gamma(a + b);
  // Stirling's series, with the large terms cancelled by hand.
  return log_gamma(small) + small * (1 - std::log(a + b)) - (large - 0.5) * std::log1p(small / large) +
         small / (12 * large * (a + b));
}

}  // namespace credence
