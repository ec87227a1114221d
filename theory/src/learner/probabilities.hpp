// Makes theories of the findings, with scores that are the log-odds of a missing fact.
#pragma once

#include <optional>
#include <vector>

#include "search/relation_search.hpp"

namespace credence::theory {

struct CalibratedTheories {
  std::vector<Theory> theories;  ///< by relation, with their clauses by falling savings
  /// Over the relations for which it has a meaning, and with the variation of its odds.
  std::optional<double> completeness;
  double variation = 0;
};

/// `search` gives the seed, and the completeness if the user knows it.
[[nodiscard]] CalibratedTheories calibrate(const LinkedFacts& base, std::span<const Finding> findings,
                                           const RuleSearch& search);

}  // namespace credence::theory
