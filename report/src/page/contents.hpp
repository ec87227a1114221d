// What a page shows of a run, as the JSON that its scripts read.
#pragma once

#include "credence/report/finished_run.hpp"
#include "output/records.hpp"

namespace credence {

/// Its size is bounded whatever the run's: each list is cut to its most telling part, and carries its total.
[[nodiscard]] Record page_contents(FinishedRun& run, const Answers& answers);

}  // namespace credence
