// Runs PLN and the worlds by turns, each on the other's conclusions, until neither has more to tell the
// other.
#pragma once

#include "run/agenda.hpp"

namespace credence {

struct RunContext {
  const Program& program;
  const ChainSettings& settings;
  const RunControl& control;
};

[[nodiscard]] Inference run_forward(const RunContext& context, const Agenda& agenda);
[[nodiscard]] Inference run_backward(const RunContext& context, const Agenda& agenda);

}  // namespace credence
