// Puts certain rows in the order in which their atoms read, without making those atoms.
#pragma once

#include "credence/atomspace/column.hpp"
#include "credence/chainer/certain_rows.hpp"

namespace credence {

/// Leaves only the first `count` rows, in no order. It suits a small count.
void keep_first_rows(CertainRows& rows, std::size_t count);

/// `parts` are in their order, and hold all values of the rows. `rank_of` gives their places, from 1.
void sort_by_ranks(CertainRows& rows, std::span<const AtomId> parts, const Column<std::uint32_t>& rank_of);

}  // namespace credence
