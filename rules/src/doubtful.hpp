// A number that carries how much it depends on uncertain premises, through any formula.
#pragma once

#include <cmath>

namespace credence {

/// `doubt` is the sum over the premises of |∂value / ∂premise| / count: a dual number with absolute slopes.
struct Doubtful {
  double value;
  double doubt;

  explicit Doubtful(double exact) : value(exact), doubt(0) {}
  Doubtful(double mean, double spread) : value(mean), doubt(spread) {}

  friend Doubtful operator+(Doubtful a, Doubtful b) { return {a.value + b.value, a.doubt + b.doubt}; }
  friend Doubtful operator-(Doubtful a, Doubtful b) { return {a.value - b.value, a.doubt + b.doubt}; }
  friend Doubtful operator*(Doubtful a, Doubtful b) {
    return {a.value * b.value, std::abs(b.value) * a.doubt + std::abs(a.value) * b.doubt};
  }
  friend Doubtful operator/(Doubtful a, Doubtful b) {
    const double quotient = a.value / b.value;
    return {quotient, (a.doubt + std::abs(quotient) * b.doubt) / std::abs(b.value)};
  }
  friend Doubtful min(Doubtful a, Doubtful b) { return a.value <= b.value ? a : b; }
  friend Doubtful max(Doubtful a, Doubtful b) { return a.value >= b.value ? a : b; }
};

}  // namespace credence
