// Ranks the explanations that a base's rules offer for some observations.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "credence/atomspace/ids.hpp"
#include "credence/induction/learned.hpp"

namespace credence {

class AtomSpace;

/// An explanation is a set of causes: the conditions of one rule for each observation. The models are the
/// explanations, and the predictions the single causes, most probable first, as `spell` words them.
/// An observation may be negated. The evidence must stand still meanwhile.
[[nodiscard]] Learned learn_causes(AtomSpace& space, std::span<const AtomId> observations,
                                   const std::function<std::string(AtomId)>& spell,
                                   const RunControl& control = {});

}  // namespace credence
