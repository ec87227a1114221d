// `findall` and `aggregate_all`. Where solutions are uncertain, each result that some world gives is an
// event.
#pragma once

#include "grounding/joins/join.hpp"

namespace credence::grounding {

/// A row of `solutions` is that of its group, its item, and a proof that orders it. A row of `results` is
/// that of its group and a value. The task's level must lie above those of all that fill `solutions`.
[[nodiscard]] std::unique_ptr<Task> make_aggregation(Database& database, logic::Aggregate aggregate,
                                                     const Table& groups, const Table& solutions,
                                                     DerivedTable& results, AtomId statement);

}  // namespace credence::grounding
