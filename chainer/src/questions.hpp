// From questions to goals, and from the tables back to answers.
#pragma once

#include <span>
#include <vector>

#include "search/backward.hpp"

namespace credence {

/// Runs the search to its end, values what it found, and returns the matches of each question.
[[nodiscard]] std::vector<Matches> answer(BackwardSearch& search, std::span<const AtomId> atoms,
                                          const RunControl& control);

}  // namespace credence
