// The tunables of explanations, the page, printed intervals and decisions. Whatever a limit leaves out is
// counted.
#pragma once

#include <cstddef>

namespace credence {

/// How many of each are listed under one atom or one step.
struct ListLimits {
  std::size_t estimates;       ///< derivations of PLN that count
  std::size_t proofs;          ///< derivations of the worlds, and again as many against
  std::size_t certain_proofs;  ///< the same where the best one leaves no doubt
  std::size_t set_aside;
  std::size_t premises;
  std::size_t unused_premises;
};

namespace explained {

/// A merge is replayed from all of its derivations, so more of those are kept than of proofs, which stand
/// alone.
inline constexpr ListLimits lists{
    .estimates = 16, .proofs = 5, .certain_proofs = 5, .set_aside = 8, .premises = 64, .unused_premises = 8};
inline constexpr std::size_t atoms_per_answer = 300;  ///< a proof of a hundred steps fits whole
inline constexpr std::size_t citations = 32;          ///< of one atom; a table may state it on every row
inline constexpr std::size_t ranked_answers = 10;     ///< a ranking answers its question dozens of times
inline constexpr std::size_t ranked_facts = 10;       ///< about as many as anyone will check
inline constexpr std::size_t likened_classes = 4;     ///< of one answer; an individual may be in hundreds
inline constexpr std::size_t alike_classes = 3;       ///< for each of those
inline constexpr std::size_t ranked_observations = 5;
inline constexpr std::size_t account_members = 20;
/// A reason weighs at most this share of the best one beside it, so that the best proof comes whole first.
inline constexpr double runner_up = 0.5;
/// A told link bears on the hidden factors no more than a survey of this size would.
inline constexpr double greatest_survey = 100;

}  // namespace explained

/// Together these keep a page under about ten megabytes.
namespace paged {

inline constexpr std::size_t rows = 2000;      ///< the values of one choice count as one
inline constexpr std::size_t answers = 10000;  ///< in all those rows together
inline constexpr std::size_t atoms = 20000;    ///< once the page holds so many, it takes in no more premises
inline constexpr std::size_t members = 24;     ///< of a step's premises, a choice's values and the like
inline constexpr std::size_t findings = 100;   ///< of conflicts, observations and the like
inline constexpr std::size_t unanswered = 20;  ///< each costs a search for its near misses
inline constexpr std::size_t neighbours = 8;   ///< of one answer, in the constraints
inline constexpr std::size_t bins = 64;        ///< finer ones are not seen
inline constexpr std::size_t name_ends = 300;  ///< the bytes that are kept at each end of a name
/// One certain proof settles the matter, and leaves room for the proofs of its premises.
inline constexpr ListLimits lists{.estimates = 6,
                                  .proofs = 4,
                                  .certain_proofs = 1,
                                  .set_aside = 3,
                                  .premises = members,
                                  .unused_premises = 4};

/// A ranking costs the size of the ground program, but at least the least, times the weight of its method. So
/// a small program gets 200 rankings, 10 if each needs dozens of evaluations, and 2 if those are Gibbs
/// sampling. Cora's citations, where one ranking takes over a minute, get none.
inline constexpr double ranking_work = 4e6;
inline constexpr double least_ranking_size = 2e4;
inline constexpr double repeated_ranking = 20;
inline constexpr double gibbs_ranking = 100;

}  // namespace paged

/// Draws whose interval is narrower than this share of the one that the count gives have missed the doubt
/// about premises of strength 0 or 1.
inline constexpr double narrowest_draws = 0.5;

/// The outcomes of a decision may sum to more than 1 by the rounding of their inputs, and by so many standard
/// errors.
inline constexpr double rounding_of_outcomes = 1e-3;
inline constexpr double standard_errors_allowed = 4;

}  // namespace credence
