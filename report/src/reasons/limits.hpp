// How much an explanation holds. Whatever these leave out, it counts.
#pragma once

#include <cstddef>

namespace credence {

/// How many of each are listed under one atom or one step.
struct Width {
  std::size_t estimates;  ///< derivations of PLN that count
  std::size_t proofs;     ///< derivations of the worlds, and again as many against
  std::size_t set_aside;
  std::size_t premises;
  std::size_t unused_premises;
};

namespace explained {

/// A merge is replayed from all of its derivations, so more of those are kept than of proofs, which stand
/// alone.
inline constexpr Width width{
    .estimates = 16, .proofs = 5, .set_aside = 8, .premises = 64, .unused_premises = 8};
inline constexpr std::size_t atoms_per_answer = 300;  ///< a proof of a hundred steps fits whole
inline constexpr std::size_t citations = 32;          ///< of one atom; a table may state it on every row
inline constexpr std::size_t ranked_answers = 10;     ///< a ranking answers its question dozens of times
inline constexpr std::size_t ranked_facts = 10;       ///< about as many as anyone will check
inline constexpr std::size_t likened_classes = 4;     ///< of one answer; an individual may be in hundreds
inline constexpr std::size_t alike_classes = 3;       ///< for each of those
inline constexpr std::size_t ranked_observations = 5;
inline constexpr std::size_t account_members = 20;
/// How much less a reason matters than the best one beside it, at the least, so that the best proof comes
/// whole first.
inline constexpr double runner_up = 0.5;

}  // namespace explained
}  // namespace credence
