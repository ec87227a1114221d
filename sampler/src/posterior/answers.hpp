// Where the driver hands over a part that has observations or tables, or that is too hard for its diagrams.
#pragma once

#include <cstdint>
#include <span>

#include "worlds/job.hpp"

namespace credence::posterior {

/// Answers the questions given the part's observations, or notes that those are impossible. It throws an
/// Error if it can neither find a possible world nor show that there is none.
void answer_conditioned(const worlds::Job& job, std::span<const std::uint32_t> questions);

/// For a part without observations. Returns whether a junction tree was worth trying, fitted, and gave the
/// answers.
bool try_junction_tree(const worlds::Job& job, std::span<const std::uint32_t> questions);

}  // namespace credence::posterior
