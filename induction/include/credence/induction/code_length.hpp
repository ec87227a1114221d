// The codes that all learners measure with. A length of b bits stands for a probability of 2^-b, so that
// long inputs never underflow.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

namespace credence {

/// The length of what cannot happen.
inline constexpr double impossible_bits = std::numeric_limits<double>::infinity();

/// The length of a message that may be sent in any of several ways: their probabilities add.
[[nodiscard]] double either_bits(double first, double second);
[[nodiscard]] double either_bits(std::span<const double> ways);

/// A number from 0 up, with no bound known beforehand. The probabilities are 1 / ((n + 1)(n + 2)).
[[nodiscard]] double integer_bits(std::uint64_t number);

/// Which `chosen` of `among` things, in no order.
[[nodiscard]] double choice_bits(double among, double chosen);

/// log2 of base (base + 1) ... (base + count - 1). The count need not be whole.
[[nodiscard]] double rising_bits(double base, double count);

/// A sequence with these counts of its outcomes, whose probabilities are learned on the way from a start of
/// `pseudocount` each. Of the `outcomes` that are possible, those that never occur may be left out.
[[nodiscard]] double adaptive_bits(std::span<const double> counts, double outcomes, double pseudocount = 0.5);

}  // namespace credence
