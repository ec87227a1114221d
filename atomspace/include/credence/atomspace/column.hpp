// An array that grows without moving its items, so that threads can read it while others extend it.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace credence {

/// Huge pages speed up a column that is filled densely, and waste memory in one that is not.
enum class Fill : std::uint8_t { Dense, Sparse };

/// Zeroed memory, aligned to a cache line, that costs nothing until it is touched. Throws std::bad_alloc.
[[nodiscard]] void* allocate_zeroed(std::size_t bytes, Fill fill);
void release_zeroed(void* memory, std::size_t bytes) noexcept;
/// Gives the pages back but keeps them readable: each byte is then as it was, or zero.
void discard_zeroed(void* memory, std::size_t bytes) noexcept;

/// For a large array from the heap that is about to be filled: it then takes far fewer page faults.
void prefer_huge_pages(void* memory, std::size_t bytes) noexcept;

template <class Array>
void reserve_dense(Array& array, std::size_t size) {
  array.reserve(size);
  prefer_huge_pages(array.data(), size * sizeof(*array.data()));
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
    for (std::size_t segment = 0; segment < segments_.size(); ++segment) {
      if (Item* items = segments_[segment].load()) release_zeroed(items, bytes_of(segment));
    }
  }

  /// The item, whose segment is made if need be.
  Item& reach(std::size_t index) {
    const auto [segment, offset] = locate(index);
    Item* items = segments_[segment].load(std::memory_order_acquire);
    return (items != nullptr ? items : make_segment(segment))[offset];
  }

  /// The item, or null where nothing near it was ever reached.
  [[nodiscard, gnu::always_inline]] Item* find(std::size_t index) const {
    const auto [segment, offset] = locate(index);
    Item* items = segments_[segment].load(std::memory_order_acquire);
    return items != nullptr ? items + offset : nullptr;
  }

  /// An item that was reached before.
  [[gnu::always_inline]] Item& operator[](std::size_t index) const {
    const auto [segment, offset] = locate(index);
    return segments_[segment].load(std::memory_order_acquire)[offset];
  }

 private:
  static constexpr std::size_t first_bits = 10;
  static constexpr std::size_t first_size = std::size_t{1} << first_bits;

  struct Place {
    std::size_t segment;
    std::size_t offset;
  };

  [[gnu::always_inline]] static Place locate(std::size_t index) {
    const std::size_t shifted = index + first_size;
    const auto top_bit = static_cast<std::size_t>(63 - std::countl_zero(shifted));
    return {top_bit - first_bits, shifted ^ (std::size_t{1} << top_bit)};
  }

  // NOLINTNEXTLINE(bugprone-sizeof-expression): an item may be a pointer.
  static std::size_t bytes_of(std::size_t segment) { return (first_size << segment) * sizeof(Item); }

  [[gnu::noinline]] Item* make_segment(std::size_t segment) {
    auto* fresh = static_cast<Item*>(allocate_zeroed(bytes_of(segment), fill_));
    Item* winner = nullptr;
    if (segments_[segment].compare_exchange_strong(winner, fresh, std::memory_order_acq_rel)) return fresh;
    release_zeroed(fresh, bytes_of(segment));
    return winner;
  }

  std::array<std::atomic<Item*>, 33 - first_bits> segments_{};
  Fill fill_;
};

}  // namespace credence
