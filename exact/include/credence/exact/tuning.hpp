// The tunables of exact inference. A step is one node of a diagram that an operation visits: 20 to 100 ns.
#pragma once

#include <cstddef>
#include <cstdint>

#include "credence/exact/compiler.hpp"

namespace credence::exact::tuning {

struct Budget {
  /// To begin with. One attempt may take half of what is left.
  std::int64_t steps;
  /// Earned along the way, so that what compiles in linear time fits.
  std::int64_t steps_per_literal;
  /// A large loop may begin cheaply and only then explode. So the loops that fail may earn only so much
  /// together.
  std::int64_t steps_at_risk;
  /// Each takes about 80 bytes with its gate.
  std::size_t nodes;
};

/// A failed attempt costs a few milliseconds, which is about what sampling a small program does.
inline constexpr Budget brief{1 << 18, 24, 1 << 21, std::size_t{1} << 23U};
/// About ten seconds and two gigabytes.
inline constexpr Budget thorough{1 << 27, 256, 1 << 26, std::size_t{1} << 25U};
/// A loop may earn this much however many failed before it, which is enough for a small one.
inline constexpr std::int64_t least_steps_at_risk = 1 << 11;

[[nodiscard]] constexpr const Budget& budget_for(Effort effort) {
  return effort == Effort::Brief ? brief : thorough;
}

/// The table of results has a place of 12 bytes for so many steps, up to a size past which it only adds cache
/// misses.
inline constexpr std::int64_t steps_per_memo = 4;
inline constexpr std::size_t most_memos = std::size_t{1} << 22U;

/// An event remembers up to so many of the shared events that it rests on. The test for a closed form costs
/// that much for each literal; past it, a diagram decides.
inline constexpr std::size_t largest_support = 64;

/// The derivatives that a gate keeps apart. With no more strengths than this, the first-order variance is
/// exact.
inline constexpr std::size_t tracked_strengths = 16;

/// About a millisecond passes between two looks at the clock.
inline constexpr std::int64_t steps_per_poll = 1 << 15;

/// Draws that are all 0 or 1 have the spread of a count of 0, which would read as unknown.
inline constexpr double least_count = 1e-3;
/// Alternatives such as 0.7, 0.2 and 0.1 miss 1 by rounding alone, and leave nothing.
inline constexpr double rounding_of_sums = 1e-14;
/// Keeps a logit finite, so that a rate of 0 and a rate of 1 cancel.
inline constexpr double least_rate = 1e-30;

/// A table of cases may have so many rows for each case. With more, the bodies read too much to be its
/// parents.
inline constexpr double rows_per_case = 16;

/// The search for an order of elimination.
namespace ordering {
/// A step of the search takes about as long as an entry of a table, and a further try seldom saves half.
inline constexpr double steps_per_entry = 0.25;
/// One try may take this many more for each variable, so that a large narrow graph still fits.
inline constexpr double steps_per_variable = 500;
/// Where every heuristic leaves more variables than this when the budget ends, no random tie will help.
inline constexpr std::size_t hopeless_rest = 100;
inline constexpr std::uint32_t most_tries = 64;
/// Later tries scale each variable's score by up to this much more.
inline constexpr double noise = 0.5;
inline constexpr std::size_t eliminations_per_poll = 4096;
}  // namespace ordering

}  // namespace credence::exact::tuning
