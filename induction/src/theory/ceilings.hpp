// Estimates how often each relation's best-supported predictions are true.
//
// A clause that ranks well may still hold for many pairs that are no facts, and noise may spoil the surest
// rule. Then the share of pairs that are stated levels off below what the completeness allows.
#pragma once

#include <span>
#include <vector>

#include "theory/calibration.hpp"

namespace credence::theory {

/// The posterior mean for each census, which has that completeness.
[[nodiscard]] std::vector<double> estimate_ceilings(std::span<const ScoreCensus* const> censuses,
                                                    std::span<const double> completenesses);

}  // namespace credence::theory
