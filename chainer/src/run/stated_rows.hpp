// Tells the certain rows that were stated from those that were concluded.
#pragma once

#include "credence/chainer/certain_rows.hpp"
#include "grounding/tables/facts.hpp"

namespace credence {

/// Takes the rows that are facts out of `rows`, and returns their words. The others may change their order.
[[nodiscard]] std::vector<AtomId> take_stated(CertainRows& rows, const grounding::Facts& facts);

}  // namespace credence
