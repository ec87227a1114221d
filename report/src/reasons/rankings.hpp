// What an answer from the worlds depends on most, and what best accounts for the observations.
#pragma once

#include <optional>

#include "credence/report/finished_run.hpp"
#include "credence/report/reports.hpp"

namespace credence {

/// Nothing after a stop.
[[nodiscard]] std::optional<Explanation::Ranking> ranking_of(const FinishedRun& run, const AtomSpace& space,
                                                             ground::Literal answer);

/// Nothing without observations, or where no world is found that has them all.
[[nodiscard]] std::optional<Explanation::Account> account_of(const FinishedRun& run, const AtomSpace& space);

}  // namespace credence
