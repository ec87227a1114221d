// The estimate of a probability from a count of worlds.
#pragma once

#include <cstdint>

#include "bounds.hpp"
#include "credence/sampler/worlds.hpp"

namespace credence::worlds {

/// Its count is left certain.
[[nodiscard]] Estimate estimate_from(std::uint64_t hits, std::uint64_t worlds, ground::Literal literal,
                                     Bounds& bounds);

}  // namespace credence::worlds
