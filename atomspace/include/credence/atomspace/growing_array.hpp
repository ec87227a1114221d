// An array for millions of items that come a few at a time. Once it is large, it grows by remapping its
// pages, so it is never copied and never held twice.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

namespace credence {

/// Memory that keeps its contents as it grows.
class GrowingMemory {
 public:
  GrowingMemory() = default;
  GrowingMemory(GrowingMemory&& other) noexcept { *this = std::move(other); }
  GrowingMemory& operator=(GrowingMemory&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~GrowingMemory();

  [[nodiscard]] void* data() const { return data_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// To at least that size. Throws std::bad_alloc.
  void grow(std::size_t bytes);

 private:
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

/// Growing may move the items.
template <class Item>
class GrowingArray {
  static_assert(std::is_trivially_copyable_v<Item>);

 public:
  GrowingArray() = default;
  GrowingArray(GrowingArray&& other) noexcept { *this = std::move(other); }
  GrowingArray& operator=(GrowingArray&& other) noexcept {
    std::swap(memory_, other.memory_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~GrowingArray() = default;

  [[nodiscard]] Item* data() const { return static_cast<Item*>(memory_.data()); }
  [[nodiscard]] Item* begin() const { return data(); }
  [[nodiscard]] Item* end() const { return data() + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  Item& operator[](std::size_t index) const { return data()[index]; }

  /// Adds so many items, which must be assigned before they are read, and returns the first.
  Item* extend(std::size_t count) {
    if ((size_ + count) * sizeof(Item) > memory_.bytes()) [[unlikely]]
      memory_.grow((size_ + count) * sizeof(Item));
    return data() + std::exchange(size_, size_ + count);
  }
  /// Makes room for so many more items without adding them, and returns it.
  std::span<Item> reserve_more(std::size_t count) {
    memory_.grow((size_ + count) * sizeof(Item));
    return {end(), count};
  }
  void push_back(const Item& item) { *extend(1) = item; }
  /// `items` lie outside the array.
  void append(std::span<const Item> items) { std::ranges::copy(items, extend(items.size())); }
  /// It keeps its memory.
  void truncate(std::size_t size) { size_ = size; }

 private:
  GrowingMemory memory_;
  std::size_t size_ = 0;
};

}  // namespace credence
