// Ranks the explanations that a base's rules offer for some observations.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "credence/atomspace/ids.hpp"
#include "credence/induction/learned.hpp"

namespace credence {

class AtomSpace;

/// An explanation is a set of causes from which chains of rules lead to the observations. The models are the
/// explanations, and the predictions the single facts in them, most probable first, as `spell` words them.
/// An observation may be negated. The evidence must stand still meanwhile.
[[nodiscard]] Learned learn_causes(AtomSpace& space, std::span<const AtomId> observations,
                                   const std::function<std::string(AtomId)>& spell,
                                   const RunControl& control = {});

}  // namespace credence
