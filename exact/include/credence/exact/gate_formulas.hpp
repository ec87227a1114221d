// The formulas of the gates. They are inline so that a loop over draws compiles to vector instructions.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "credence/exact/circuit.hpp"
#include "credence/exact/tuning.hpp"

namespace credence::exact {

/// a − b, from whichever side is small.
inline double difference(Chance a, Chance b) { return a.yes + b.yes < 1 ? a.yes - b.yes : b.no - a.no; }

inline Chance normalised(double yes, double no) {
  return yes + no > 0 ? Chance{yes / (yes + no), no / (yes + no)} : Chance{};
}

inline double rate(double chance) { return std::max(chance, double{tuning::least_rate}); }

/// Subnormal numbers are slow, and a long product of them stops shrinking.
inline double flushed(double value) {
  return std::abs(value) < std::numeric_limits<double>::min() ? 0 : value;
}

/// The output of a gate that is not a strength.
[[nodiscard, gnu::always_inline]] inline Chance output_of(Gate::Kind kind, Chance a, Chance b, Chance c) {
  switch (kind) {
    case Gate::Kind::Decide:
      return {flushed(a.yes * b.yes + a.no * c.yes), flushed(a.yes * b.no + a.no * c.no)};
    case Gate::Kind::Sum:
      return {a.yes + b.yes, a.no - b.yes};
    case Gate::Kind::Rest:
      return a.no > tuning::rounding_of_sums ? !a : Chance{};
    case Gate::Kind::Share:
      return normalised(a.yes, b.yes);
    case Gate::Kind::Ratio:
      return b.yes > 0 ? Chance{a.yes / b.yes, difference(b, a) / b.yes} : Chance{};
    case Gate::Kind::Shift:
      return normalised(rate(a.yes) * rate(b.yes) * rate(c.no), rate(a.no) * rate(b.no) * rate(c.yes));
    case Gate::Kind::Strength:
      break;
  }
  return {};
}

}  // namespace credence::exact
