// Parallel loops on oneTBB. This keeps its headers out of other files, and small jobs off its pool.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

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

/// Splits at medians until there is a part for each worker, then sorts the parts. It is not stable:
/// give it a total order where the result must not depend on the number of threads.
/// oneTBB's own sort is no faster, and ThreadSanitizer would take its templates for races.
template <class Item, class Less = std::less<>>
void parallel_sort(std::vector<Item>& items, const Less& less = {}) {
  constexpr std::size_t smallest_part = 8192;
  std::size_t parts = 1;
  const auto edge = [&](std::size_t index, std::size_t of) {
    return items.begin() + static_cast<std::ptrdiff_t>(items.size() * index / of);
  };
  for (; items.size() / parts > 2 * smallest_part && parts < worker_count(); parts *= 2) {
    parallel_each(parts, 1, [&](std::size_t part) {
      std::nth_element(edge(part, parts), edge(2 * part + 1, 2 * parts), edge(part + 1, parts), less);
    });
  }
  parallel_each(parts, 1,
                [&](std::size_t part) { std::sort(edge(part, parts), edge(part + 1, parts), less); });
}

}  // namespace credence
