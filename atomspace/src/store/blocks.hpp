// Hands out positions in columns to writers, a block at a time.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <string>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/layout.hpp"
#include "credence/atomspace/limits.hpp"

namespace credence {

/// No block is longer than a column's first segment, so its two ends reach all of it.
inline constexpr std::uint32_t largest_block = 1024;

template <class... Columns>
[[gnu::noinline]] void refill(layout::Block& block, std::atomic<std::uint32_t>& limit, Columns&... columns) {
  const std::uint32_t size = std::clamp(2 * block.size, 16U, largest_block);
  std::uint32_t first = limit.load();
  do {
    if (first + size > limits::atoms) {
      throw Error(Error::Kind::Limit, "the base is full: it holds at most " + std::to_string(limits::atoms) +
                                          " atoms, and as many statements");
    }
    ((columns.reach(first), columns.reach(first + size - 1)), ...);
  } while (!limit.compare_exchange_weak(first, first + size));
  block = {first, first + size, size};
}

/// The next position of `block`, which is refilled from `limit`. Every position below `limit` has been
/// reached in all of `columns`.
template <class... Columns>
std::uint32_t take_position(layout::Block& block, std::atomic<std::uint32_t>& limit, Columns&... columns) {
  if (block.next == block.end) refill(block, limit, columns...);
  return block.next++;
}

}  // namespace credence
