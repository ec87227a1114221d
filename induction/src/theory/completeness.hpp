// Estimates what share of each relation's true facts the base states.
//
// The facts fix that share only from below: a sure rule in a sparse base looks like a weak rule in a full
// one. So the relations are taken to share one completeness, as low as their facts allow, but for those whose
// own facts show a higher one. A table that was given in full then says nothing of the relation to be
// completed.
#pragma once

#include <span>
#include <vector>

#include "theory/calibration.hpp"

namespace credence::theory {

/// One for each census.
[[nodiscard]] std::vector<double> estimate_completenesses(std::span<const ScoreCensus* const> censuses);

}  // namespace credence::theory
