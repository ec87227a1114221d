// Fits the rules to a base, on a fixed sample of its links, so that the fit is the same whatever is asked.
#pragma once

#include "credence/rules/calibration.hpp"
#include "program/program.hpp"

namespace credence {

/// Its work has a bound that does not grow with the base.
[[nodiscard]] Calibration calibrate(const Program& program);

}  // namespace credence
