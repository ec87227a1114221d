// Copies explanations and audits out of the space and the graph, into values that stand by themselves.
#pragma once

#include "credence/report/finished_run.hpp"
#include "credence/report/reports.hpp"

namespace credence {

/// `answers` are what `run` finished with. The evidence must not have changed since it began.
[[nodiscard]] Explanation explain_answers(const FinishedRun& run, const Answers& answers);

/// Keeps every conflict, and at most `limit` surprises.
[[nodiscard]] CheckReport report_audit(const AtomSpace& space, const Audit& audit, std::size_t limit);

}  // namespace credence
