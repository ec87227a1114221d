// All that includes oneTBB. ThreadSanitizer cannot see how a packaged oneTBB hands tasks over, and would take
// its templates for races, so this file is built without it.
#include "core/scheduler.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include "credence/atomspace/parallel.hpp"

namespace credence {

void with_threads(unsigned threads, const std::function<void()>& work) {
  if (threads == 0) return work();
  // oneTBB prints a warning when it is asked for more workers than it has.
  tbb::task_arena(std::min(static_cast<int>(std::min(threads, 1U << 16U)), tbb::info::default_concurrency()))
      .execute(work);
}

std::size_t worker_count() { return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()); }

std::size_t worker_index() {
  return static_cast<std::size_t>(std::max(0, tbb::this_task_arena::current_thread_index()));
}

void schedule_ranges(std::size_t size, std::size_t grain, RangeTask task, void* job) {
  using Range = tbb::blocked_range<std::size_t>;
  // By default a loop is cancelled with the caller's task group, and then skips items without a word.
  tbb::task_group_context uncancellable(tbb::task_group_context::isolated);
  // Isolation keeps a waiting worker out of an outer loop's items, which may share its per-worker state.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(
        Range(0, size, std::max<std::size_t>(grain, 1)),
        [&](const Range& range) { task(job, range.begin(), range.end()); }, uncancellable);
  });
}

}  // namespace credence
