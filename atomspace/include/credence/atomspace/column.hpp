// An array that grows without moving its items, so that threads can read it while others extend it.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "credence/atomspace/pages.hpp"

namespace credence {

/// A number below 64 that is the same for two positive values just where their highest bit is.
[[nodiscard, gnu::always_inline]] inline std::size_t magnitude_class(std::uint64_t value) {
#ifdef __x86_64__
  // For portable code the compiler picks BSR, which is several times slower on AMD's cores. Processors
  // without LZCNT run it as BSR, and either result serves.
  asm("lzcnt %0, %0" : "+r"(value) : : "cc");
  return value;
#else
  return static_cast<std::size_t>(std::countl_zero(value));
#endif
}

/// Up to 2^32 items, in segments that double in size. Every item starts as all-zero bytes.
/// Any threads may call any members at once; access to one item is theirs to order.
template <class Item>
class Column {
  static_assert(std::is_trivially_destructible_v<Item>);

 public:
  explicit Column(Fill fill = Fill::Dense) : fill_(fill) {}
  Column(const Column&) = delete;
  Column& operator=(const Column&) = delete;
  ~Column() {
    for (std::uint64_t last = first_size - 1; last < std::uint64_t{1} << 32U; last = 2 * last + 1) {
      if (Item* first = find(segment_start(last))) release_zeroed(first, segment_bytes(last));
    }
  }

  /// The item, whose segment is made if need be.
  Item& reach(std::size_t index) {
    const std::uintptr_t origin = origin_of(index).load(std::memory_order_acquire);
    return *address(origin != 0 ? origin : make_segment(index), index);
  }

  /// The item, or null where nothing near it was ever reached.
  [[nodiscard, gnu::always_inline]] Item* find(std::size_t index) const {
    const std::uintptr_t origin = origin_of(index).load(std::memory_order_acquire);
    return origin != 0 ? address(origin, index) : nullptr;
  }

  /// An item that was reached before.
  [[gnu::always_inline]] Item& operator[](std::size_t index) const {
    return *address(origin_of(index).load(std::memory_order_acquire), index);
  }

 private:
  static constexpr std::size_t first_size = 1024;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): an item may be a pointer.
  static constexpr std::size_t item_bytes = sizeof(Item);

  static std::size_t segment_start(std::size_t index) {
    return index < first_size ? 0 : std::bit_floor(index);
  }
  static std::size_t segment_bytes(std::size_t index) {
    return std::max(first_size, segment_start(index)) * item_bytes;
  }

  /// A segment's origin is one byte past where item 0 would lie if the segment reached that far down. So
  /// it is never 0, and finding an item takes no subtraction.
  [[gnu::always_inline]] std::atomic<std::uintptr_t>& origin_of(std::size_t index) const {
    return origins_[magnitude_class(index | (first_size - 1))];
  }

  [[gnu::always_inline]] static Item* address(std::uintptr_t origin, std::size_t index) {
    return reinterpret_cast<Item*>(origin - 1 + index * item_bytes);  // NOLINT(performance-no-int-to-ptr)
  }

  [[gnu::noinline]] std::uintptr_t make_segment(std::size_t index) {
    void* fresh = allocate_zeroed(segment_bytes(index), fill_);
    const std::uintptr_t origin =
        reinterpret_cast<std::uintptr_t>(fresh) + 1 - segment_start(index) * item_bytes;
    std::uintptr_t winner = 0;
    if (origin_of(index).compare_exchange_strong(winner, origin, std::memory_order_acq_rel)) return origin;
    release_zeroed(fresh, segment_bytes(index));
    return winner;
  }

  mutable std::array<std::atomic<std::uintptr_t>, 64> origins_{};
  Fill fill_;
};

}  // namespace credence
