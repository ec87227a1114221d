// Memory for items of any size that live as long as the space: names, wide links, histograms.
#pragma once

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

#include "credence/atomspace/pages.hpp"
#include "store/spin_lock.hpp"

namespace credence {

/// Any threads may allocate at once.
template <class Item>
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    for (const std::span<Item> chunk : chunks_) release_zeroed(chunk.data(), chunk.size_bytes());
  }

  /// Zeroed items that never move.
  std::span<Item> allocate(std::size_t count) {
    const std::lock_guard guard(lock_);
    if (count > rest_.size()) {
      const std::size_t bytes = std::size_t{4096} << std::min<std::size_t>(chunks_.size(), 14);
      const std::size_t size = std::max(count, bytes / sizeof(Item));
      rest_ =
          chunks_.emplace_back(static_cast<Item*>(allocate_zeroed(size * sizeof(Item), Fill::Dense)), size);
    }
    const std::span<Item> items = rest_.first(count);
    rest_ = rest_.subspan(count);
    return items;
  }

 private:
  SpinLock lock_;
  std::span<Item> rest_;
  std::vector<std::span<Item>> chunks_;
};

}  // namespace credence
