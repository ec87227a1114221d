// Which observations are to blame where they cannot all hold.
#pragma once

#include <cstdint>
#include <vector>

#include "credence/atomspace/run_control.hpp"
#include "credence/rules/ground/schedule.hpp"

namespace credence::posterior {

/// Places in `Program::observations`.
using ObservationSet = std::vector<std::uint32_t>;

/// The observations by how many events and choices lie between each and `start`.
[[nodiscard]] ObservationSet nearest_observations(const ground::Program& program, ground::EventId start);

/// Observations that cannot hold together, in rising order. As far as a budget allows, the set has none to
/// spare, and no smaller one exists. Unless all together `are_refuted`, it is empty where no proof is found.
[[nodiscard]] ObservationSet smallest_conflict(const ground::Schedule& schedule, bool are_refuted,
                                               const RunControl& control);

}  // namespace credence::posterior
