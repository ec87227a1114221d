// Parallel loops on oneTBB.
#include "credence/atomspace/parallel.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <exception>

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

void parallel_ranges(std::size_t size, std::size_t grain,
                     const std::function<void(std::size_t, std::size_t)>& body) {
  if (size == 0) return;
  if (size <= grain) return body(0, size);

  // ThreadSanitizer cannot see into a packaged oneTBB. These atomics show it the fork and the join, and the
  // first exception travels by them too.
  std::atomic<bool> forked;
  std::atomic<std::size_t> joined = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto run = [&](const tbb::blocked_range<std::size_t>& range) {
    static_cast<void>(forked.load(std::memory_order_acquire));
    try {
      if (!failed.load(std::memory_order_relaxed)) body(range.begin(), range.end());
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
    joined.fetch_add(1, std::memory_order_release);
  };
  forked.store(true, std::memory_order_release);
  // Isolation keeps a waiting worker out of an outer loop's items, which may share its per-worker state.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, size, std::max<std::size_t>(grain, 1)), run);
  });
  static_cast<void>(joined.load(std::memory_order_acquire));
  if (failure) std::rethrow_exception(failure);
}

}  // namespace credence
