// What every benchmark shares: a clock, and one way to print a figure beside its baseline and target.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <limits>
#include <string>
#include <string_view>

namespace credence::bench {

/// The wall-clock time of the quickest run, which is the one that the machine disturbed least.
template <class Work>
[[nodiscard]] double best_seconds(int runs, const Work& work) {
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

/// Stops the optimiser from dropping the work that made `value`.
template <class Value>
void keep(const Value& value) {
  asm volatile("" : : "g"(&value) : "memory");
}

enum class Better : bool { Lower, Higher };

struct Figure {
  std::string what;
  double value = 0;
  std::string unit;
  Better better = Better::Higher;
  std::string baseline_name;
  double baseline = 0;  ///< in the same unit; 0 where there is none
  double target = 0;    ///< the least ratio to the baseline, or without one a bound on `value`; 0 for none
};

/// Prints one line, and returns whether the target is met.
inline bool report(const Figure& figure) {
  const bool higher = figure.better == Better::Higher;
  std::string line = fmt::format("{:<44} {:>10.4g} {:<12}", figure.what, figure.value, figure.unit);
  bool met = higher ? figure.value >= figure.target : figure.value <= figure.target;
  std::string target = fmt::format("{} {:g}", higher ? "at least" : "at most", figure.target);
  if (figure.baseline > 0) {
    const double ratio = higher ? figure.value / figure.baseline : figure.baseline / figure.value;
    line += fmt::format(" {} {:.4g}, ratio {:.2f}x", figure.baseline_name, figure.baseline, ratio);
    met = ratio >= figure.target;
    target = fmt::format("{:g}x", figure.target);
  }
  if (figure.target > 0) line += fmt::format("  (target {}: {})", target, met ? "met" : "MISSED");
  fmt::print("{}\n", line);
  std::fflush(stdout);
  return met || figure.target == 0;
}

}  // namespace credence::bench
