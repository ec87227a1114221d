// The stated values of a functional relation that leave each other no room.
#pragma once

#include <vector>

#include "credence/chainer/explanation.hpp"
#include "program/user_rules.hpp"

namespace credence {

/// One for each subject whose values have strengths that sum to more than 1.
[[nodiscard]] std::vector<Conflict> conflicts_of_alternatives(const UserRules& rules);

}  // namespace credence
