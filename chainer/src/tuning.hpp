// The chainer's constants that can change an answer, or whether one is given, each with its reason.
#pragma once

#include <cstddef>

namespace credence::chainer_tuning {

// Rounds between users' rules and PLN.

/// Each round carries knowledge across the seam once, and few proofs cross it more than twice.
inline constexpr int most_rounds = 32;
/// Values that feed each other only approach their limit. This gap is well below what is printed.
inline constexpr double settled_premise = 1e-7;

// Building the ground program.

/// Alternatives that sum to 1 as they are written may come to this much more in binary.
inline constexpr double rounding_of_a_sum = 1e-9;
/// A revised statement gets a coin that has its variance. For a wide statement within narrow bounds, that
/// coin would need a count below 0.
inline constexpr double least_coin_count = 0.5;

// Rules that build terms without end. A run that passes one of these stops, and says so.

/// A conclusion may be so much taller than any stated atom, and then have so many parts in all.
inline constexpr unsigned most_growth = 64;
inline constexpr std::size_t most_parts = 4096;
/// Rules may build so many atoms for each conclusion of the budget, and some more on the way to the first.
inline constexpr std::size_t atoms_per_conclusion = 4;
inline constexpr std::size_t spare_atoms = std::size_t{1} << 16U;
/// An answer with free variables may have this many terms beside its arguments.
inline constexpr std::size_t largest_answer_shape = 32;
/// Rules with partial terms can have exponentially many shapes of call. Real ones have a few.
inline constexpr std::size_t most_shapes_of_a_relation = 2048;

// After Ctrl-C or a timeout, which must end the run within a second.

/// So many rows become answers in a few tenths of a second, and so are worth finishing.
inline constexpr std::size_t rows_after_stop = std::size_t{1} << 19U;
/// So many of PLN's derivations are valued in as little time.
inline constexpr std::size_t derivations_after_stop = std::size_t{1} << 18U;
/// A run with more starts again, and keeps to so many conclusions.
inline constexpr std::size_t salvaged_conclusions = 20'000;

// The search for the premise that is missing, which runs the chainer once for each pattern that it tries.

inline constexpr std::size_t runs_per_question = 256;
/// These count from a rule's first match, so that later rules get their turn.
inline constexpr std::size_t runs_per_rule = 32;
/// It bounds the backtracking among atoms that were found already.
inline constexpr std::size_t steps_per_rule = 4096;

}  // namespace credence::chainer_tuning
