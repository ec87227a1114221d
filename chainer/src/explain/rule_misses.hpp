// What the users' rules lack to conclude a question, and what a compound question lacks itself.
#pragma once

#include <functional>
#include <vector>

#include "credence/chainer/explanation.hpp"
#include "credence/rules/logic/rule_set.hpp"

namespace credence {

/// Asks the whole engine for the known atoms that match an atom with Variables. Each call is a small run.
using KnownMatches = std::function<std::vector<AtomId>(AtomId pattern)>;

/// The best partial match of each rule whose head fits, for as long as a budget of calls of `known` lasts.
[[nodiscard]] std::vector<NearMiss> misses_of_rules(const logic::RuleSet& rules, AtomId question,
                                                    const KnownMatches& known);

}  // namespace credence
