// The draws themselves, for diagnostics and joint questions that a fold cannot answer.
#pragma once

#include "credence/sampler/sampler.hpp"

namespace credence {

/// Sweeps `nodes` and all that they rest on, and after any burn-in records `count` draws of each chain,
/// without folding them. Node i fills `outputs[i]` chain by chain; a constant repeats its strength.
StopReason record_draws(const DerivationGraph& graph, const AtomSpace& space, SampleSettings settings,
                        std::span<const NodeId> nodes, std::span<float* const> outputs, std::uint32_t count,
                        const RunControl& control);

}  // namespace credence
