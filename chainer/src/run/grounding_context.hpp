// Hands the compiled base and a run's settings to the grounder, which knows neither.
#pragma once

#include "credence/chainer/chainer.hpp"
#include "grounding/grounder.hpp"
#include "program/program.hpp"

namespace credence {

/// Without an estimator, nothing is read of PLN.
[[nodiscard]] grounding::Context grounding_context(const Program& program, const ChainSettings& settings,
                                                   grounding::Estimator estimator = {});

}  // namespace credence
