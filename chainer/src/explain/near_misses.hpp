// Why a question has no answer.
#pragma once

#include <vector>

#include "credence/chainer/explanation.hpp"
#include "explain/rule_misses.hpp"
#include "search/search.hpp"

namespace credence {

/// The few rules that would conclude the question and lack the least, each with its best partial match.
[[nodiscard]] std::vector<NearMiss> find_near_misses(Search& search, AtomId question,
                                                     const KnownMatches& known);

}  // namespace credence
