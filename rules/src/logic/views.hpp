// A rule may have a variable in place of a predicate, or of a whole atom. It then speaks of a view, which
// strict rules tie to each ordinary relation.
#pragma once

#include <map>

#include "credence/rules/logic/rule_set.hpp"

namespace credence::logic {

/// Lets each relation take its rows from those that rules write to views.
void write_through_views(RuleSet& rules, const std::map<Signature, RelationId>& written);

/// Gives their rules to the views that were added to the set from `first` on.
void read_through_views(RuleSet& rules, std::size_t first);

}  // namespace credence::logic
