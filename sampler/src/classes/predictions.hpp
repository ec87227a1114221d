// What the posterior says of a link, or of an individual. Means and variances are those of each draw's
// conditional distribution, so they carry no noise but that of the draws themselves.
#pragma once

#include <span>

#include "classes/state.hpp"
#include "credence/rules/classes/joint_model.hpp"

namespace credence::classes {

/// Sums over the kept draws, for each chain.
struct Sums {
  Draws means{};
  Draws squares{};    ///< of the means' distances from `centre`
  Draws variances{};  ///< around those means
  Draws centre{};     ///< the first mean
};

/// The strength of `pair`, given the surveys of its two classes and a `shift` of their P(both).
[[nodiscard]] Sums predict_link(const Posterior& posterior, Pair pair, std::span<const Survey> surveys,
                                float shift = 0);
/// Draws of the same, one entry for each kept draw and round again.
void draw_link(const Posterior& posterior, Pair pair, std::span<const Survey> surveys, float shift,
               std::uint64_t key, std::span<Draws> draws);

/// The chance that an individual with these clues is in each of the targets, by the factors alone.
void predict_members(const Posterior& posterior, std::span<const Clue> clues,
                     std::span<const ClassId> targets, std::span<Sums> sums);

}  // namespace credence::classes
