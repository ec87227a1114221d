// The tunables of exact inference. A step is one node of a diagram that an operation visits: about 20 ns.
#pragma once

#include <cstddef>
#include <cstdint>

#include "credence/exact/compiler.hpp"

namespace credence::exact::tuning {

struct Budget {
  std::int64_t steps;              ///< to begin with. One attempt may take half of what is left.
  std::int64_t steps_per_literal;  ///< earned along the way, so that what compiles in linear time always fits
  std::size_t nodes;               ///< each takes about 80 bytes with its gate
};

/// A failed attempt costs a few milliseconds, which is about what sampling a small program does.
inline constexpr Budget brief{1 << 18, 24, std::size_t{1} << 23U};
/// About ten seconds and two gigabytes.
inline constexpr Budget thorough{1 << 28, 256, std::size_t{1} << 25U};

[[nodiscard]] constexpr const Budget& budget_for(Effort effort) {
  return effort == Effort::Brief ? brief : thorough;
}

/// The remembered results of operations take 12 bytes each. More would only add cache misses.
inline constexpr std::size_t most_memos = std::size_t{1} << 22U;

/// An event remembers up to so many of the shared events that it rests on. The test for a closed form costs
/// that much for each literal; past it, a diagram decides.
inline constexpr std::size_t largest_support = 64;

/// The derivatives that a gate keeps apart. With no more strengths than this, the first-order variance is
/// exact.
inline constexpr std::size_t tracked_strengths = 16;

/// About a millisecond passes between two looks at the clock.
inline constexpr std::int64_t steps_per_poll = 1 << 15;

}  // namespace credence::exact::tuning
