// Finds the statements that a pattern takes back.
#pragma once

#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// The stated atoms without variables that match. No rule is consulted, so it works on a base whose rules or
/// observations are at fault.
[[nodiscard]] std::vector<AtomId> stated_instances(const AtomSpace& space, AtomId pattern);

}  // namespace credence
