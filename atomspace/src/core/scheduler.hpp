// The one loop that oneTBB runs for us.
#pragma once

#include <cstddef>

namespace credence {

using RangeTask = void (*)(void* job, std::size_t begin, std::size_t end) noexcept;

/// Calls `task` on ranges that cover [0, size), on all workers, and waits for them.
void schedule_ranges(std::size_t size, std::size_t grain, RangeTask task, void* job);

}  // namespace credence
