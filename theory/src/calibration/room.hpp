// Finds the theories that would take a newcomer's few facts for proof of all the others.
//
// If each pupil picks five clubs, one whose pick is hidden is the only one with four. That tells who lacks a
// pick, but a theory that learns it is ever surer of every club the fewer picks a pupil has. Such a leak may
// run through any count, flow or exclusion. So it is found by its effect: take an entity's facts away, and
// see whether the theory then expects more of them than entities have.
#pragma once

#include "credence/theory/theory.hpp"
#include "sample/generator.hpp"

namespace credence::theory {

/// The room of a calibrated theory of pairs, at each end where it needs one.
[[nodiscard]] std::array<float, 2> room_for(const FactGraph& graph, const Theory& theory,
                                            Generator generator);

}  // namespace credence::theory
