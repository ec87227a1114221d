// A vector that grows without writing its new items, so that several threads can fill a large one. A large
// one lies on huge pages.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

#include "credence/atomspace/pages.hpp"

namespace credence {

template <class Item>
struct UnfilledAllocator {
  static_assert(std::is_trivially_copyable_v<Item>);
  using value_type = Item;  // NOLINT(readability-identifier-naming): the standard fixes the name.

  UnfilledAllocator() = default;
  template <class Other>
  explicit UnfilledAllocator(UnfilledAllocator<Other> /*other*/) {}

  [[nodiscard]] Item* allocate(std::size_t size) {
    if (!is_large(size)) return std::allocator<Item>().allocate(size);
    return static_cast<Item*>(allocate_zeroed(size * sizeof(Item), Fill::Dense));
  }
  void deallocate(Item* items, std::size_t size) {
    is_large(size) ? release_zeroed(items, size * sizeof(Item))
                   : std::allocator<Item>().deallocate(items, size);
  }
  static bool is_large(std::size_t size) { return size * sizeof(Item) >= huge_page; }
  void construct(Item* /*item*/) {}
  bool operator==(const UnfilledAllocator&) const = default;
};

/// An item that is made without a value, as by `resize`, must be assigned before it is read.
template <class Item>
using UnfilledVector = std::vector<Item, UnfilledAllocator<Item>>;

}  // namespace credence
