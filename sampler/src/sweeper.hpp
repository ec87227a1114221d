// Runs a plan: burn-in, then rounds of sweeps over whatever has not converged, with the folds between them.
#pragma once

#include <cstdint>
#include <functional>

#include "chains.hpp"
#include "credence/sampler/sampler.hpp"
#include "plan.hpp"

namespace credence::sampling {

/// What a fold made of an atom.
struct Outcome {
  Belief primary;
  Belief instantaneous;  ///< only dual dynamics give it a value beside its bins
  double error = 0;      ///< the Monte Carlo standard error of the primary strength
};

/// Many threads call the first two at once, on different nodes.
struct Exchange {
  /// Where a node's chains start, if not from its chained value. May be empty, and may give null.
  std::function<const Outcome*(NodeId)> recall;
  /// Takes each fold. `done` marks the last, unless the run was cut short.
  std::function<void(NodeId, const Outcome&, bool done)> publish;
  /// Sees each step's draws after every sweep, which counts from 1. One thread calls it. May be empty.
  std::function<void(std::uint32_t sweep, const Draws*)> watch;
};

/// Fills in all of the report but `constant` and `reused`.
[[nodiscard]] SampleReport sweep(const Plan& plan, const DerivationGraph& graph,
                                 const SampleSettings& settings, double k, const Exchange& exchange,
                                 const RunControl& control);

}  // namespace credence::sampling
