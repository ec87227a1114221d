// The narrower rule decides. A rule that states a rate, and is not strict, gives way where another applies
// whose condition is strictly stronger. It does so with that rule's confidence as the probability.
#pragma once

#include "credence/rules/logic/rule_set.hpp"

namespace credence::logic {

/// Adds to each such rule the condition that no narrower one overrides it.
void let_narrower_rules_decide(RuleSet& rules);

}  // namespace credence::logic
