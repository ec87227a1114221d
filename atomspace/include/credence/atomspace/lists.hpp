// Compressed sparse rows: the layout of every large graph here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "credence/atomspace/parallel.hpp"

namespace credence {

/// Numbered lists of numbers, in one array.
class Lists {
 public:
  Lists() = default;

  /// `generate(add)` runs twice, and calls `add(list, item)` for the same items each time.
  template <class Generate>
  Lists(std::size_t count, const Generate& generate) : ends_(count + 1) {
    generate([&](std::size_t list, std::uint32_t /*item*/) { ++ends_[list + 1]; });
    items_.resize(std::reduce(ends_.begin(), ends_.end()));
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), std::size_t{0});
    generate([&](std::size_t list, std::uint32_t item) { items_[ends_[list + 1]++] = item; });
  }

  /// On all workers, where each list can be made by itself: `generate(list, add)` calls `add(item)`.
  template <class Generate>
  static Lists each_of(std::size_t count, const Generate& generate) {
    constexpr std::size_t grain = 4096;
    Lists lists;
    lists.ends_ = std::vector<std::size_t>(count + 1);
    parallel_each(count, grain, [&](std::size_t list) {
      generate(list, [&](std::uint32_t /*item*/) { ++lists.ends_[list + 1]; });
    });
    std::partial_sum(lists.ends_.begin(), lists.ends_.end(), lists.ends_.begin());
    lists.items_.resize(lists.ends_.back());
    parallel_each(count, grain, [&](std::size_t list) {
      std::size_t next = lists.ends_[list];
      generate(list, [&](std::uint32_t item) { lists.items_[next++] = item; });
    });
    return lists;
  }

  [[nodiscard]] std::size_t size() const { return ends_.empty() ? 0 : ends_.size() - 1; }
  [[nodiscard]] std::span<const std::uint32_t> items() const { return items_; }
  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t list) const {
    return items().subspan(ends_[list], ends_[list + 1] - ends_[list]);
  }

 private:
  std::vector<std::size_t> ends_;  ///< empty for no list
  std::vector<std::uint32_t> items_;
};

}  // namespace credence
