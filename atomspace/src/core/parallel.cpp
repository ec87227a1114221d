// A parallel loop whose fork, join and first exception are all in view of ThreadSanitizer.
#include "credence/atomspace/parallel.hpp"

#include <atomic>
#include <exception>

#include "core/scheduler.hpp"

namespace credence {
namespace {

struct RangeJob {
  const std::function<void(std::size_t, std::size_t)>& body;
  std::atomic<bool> forked;
  std::atomic<std::size_t> joined;
  std::atomic<bool> failed;
  std::exception_ptr failure;
};

void run_range(void* context, std::size_t begin, std::size_t end) noexcept {
  auto& job = *static_cast<RangeJob*>(context);
  static_cast<void>(job.forked.load(std::memory_order_acquire));
  try {
    if (!job.failed.load(std::memory_order_relaxed)) job.body(begin, end);
  } catch (...) {
    if (!job.failed.exchange(true)) job.failure = std::current_exception();
  }
  job.joined.fetch_add(1, std::memory_order_release);
}

}  // namespace

void parallel_ranges(std::size_t size, std::size_t grain,
                     const std::function<void(std::size_t, std::size_t)>& body) {
  if (size == 0) return;
  if (size <= grain) return body(0, size);
  RangeJob job{body};
  job.forked.store(true, std::memory_order_release);
  schedule_ranges(size, grain, run_range, &job);
  static_cast<void>(job.joined.load(std::memory_order_acquire));
  if (job.failure) std::rethrow_exception(job.failure);
}

}  // namespace credence
