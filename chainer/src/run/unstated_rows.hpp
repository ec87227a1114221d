// Tells the certain rows that are news from those that were stated.
#pragma once

#include "credence/chainer/certain_rows.hpp"
#include "grounding/facts.hpp"

namespace credence {

/// The words of `rows` come `stride` apart. It leaves there the rows that are no facts, at their own width,
/// and returns the others as they came.
[[nodiscard]] std::vector<AtomId> keep_unstated(CertainRows& rows, std::size_t stride,
                                                const grounding::Facts& facts);

}  // namespace credence
