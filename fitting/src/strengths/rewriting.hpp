// Writes a fit back: as the rows of a report, and as the user's own files with the new strengths.
#pragma once

#include <span>

#include "strengths/problem.hpp"

namespace credence::fitting {

/// One entry of a problem, for one value of each of its variables.
struct FittedInstance {
  std::size_t entry = 0;
  std::vector<AtomId> arguments;
  Outcomes outcomes;
};

/// Fills the strengths and the texts.
void write_back(Problem& problem, std::vector<FittedInstance> instances, LearnedStrengths& learned);

}  // namespace credence::fitting
