// The project's door to oneTBB. It keeps those headers out of other files, and small jobs off the pool.
#pragma once

#include <cstddef>
#include <functional>

namespace credence {

/// Runs `work` with at most `threads` workers; 0 means one per core.
void with_threads(unsigned threads, const std::function<void()>& work);

/// How many workers the loops below may use, and which of them is calling.
[[nodiscard]] std::size_t worker_count();
[[nodiscard]] std::size_t worker_index();

/// Calls `body(begin, end)` on ranges that cover [0, size). Up to `grain` items run on the calling thread.
void parallel_ranges(std::size_t size, std::size_t grain,
                     const std::function<void(std::size_t, std::size_t)>& body);

template <class Body>
void parallel_each(std::size_t size, std::size_t grain, const Body& body) {
  parallel_ranges(size, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t item = begin; item < end; ++item) body(item);
  });
}

}  // namespace credence
