// The search for one relation's clauses: rounds of proposing bodies and trying them on fresh samples, then
// one large sample on which every clause has to pay its full cost.
#pragma once

#include <optional>

#include "theory/calibration.hpp"
#include "theory/clause_code.hpp"

namespace credence::theory {

struct Finding {
  Theory theory;                      ///< its scores rank, but are not yet log-odds
  std::optional<ScoreCensus> census;  ///< empty if nothing compresses the relation
  /// Estimates for all the facts of the relation.
  double plain_bits = 0;
  double data_bits = 0;
  double model_bits = 0;
};

/// `allowance` is in the units of Walker::work.
[[nodiscard]] Finding search_relation(const Folds& folds, const ClauseCode& code, std::size_t relation,
                                      double allowance, std::uint64_t seed, const RunControl& control);

}  // namespace credence::theory
