// What stands behind an answer of the hidden factors, which rests on all the told links of its set at once.
#pragma once

#include <optional>

#include "credence/report/finished_run.hpp"
#include "credence/report/reports.hpp"
#include "credence/rules/classes/joint_model.hpp"

namespace credence {

/// Nothing unless the atom names a class of a set that has been fitted.
[[nodiscard]] std::optional<Explanation::Kinship> kinship_of(const classes::Models& models, AtomId atom);

/// Whether the hidden factors gave the answer, at least in part.
[[nodiscard]] inline bool has_kinship(const FinishedRun& run, const AnswerRow& row) {
  return row.node != NodeId::none && run.graph()[row.node].is_mixed;
}

}  // namespace credence
