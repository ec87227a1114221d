// Catches the commonest slip of a newcomer: stating an effect, where it was meant to be observed.
#pragma once

#include <optional>

#include "run/agenda.hpp"

namespace credence {

/// A warning for a certain fact that rules also derive from one of the answers, which the fact therefore does
/// not move.
[[nodiscard]] std::optional<Warning> hint_to_observe(const Program& program, const Inference& inference,
                                                     const RunControl& control);

}  // namespace credence
