// How many worlds to sample, and the estimate that their count gives.
#pragma once

#include <cstdint>

#include "bounds.hpp"
#include "credence/sampler/worlds.hpp"

namespace credence::worlds {

/// How many batches of worlds a plan of this size gets, if so many are affordable.
[[nodiscard]] std::uint32_t batches_for(double derivations, double affordable);

/// Its count is left certain.
[[nodiscard]] Estimate estimate_from(std::uint64_t hits, std::uint64_t worlds, ground::Literal literal,
                                     Bounds& bounds);

}  // namespace credence::worlds
