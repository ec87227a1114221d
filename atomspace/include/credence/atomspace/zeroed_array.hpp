// A large fixed array that no thread has to fill before all can use it.
#pragma once

#include <cstddef>
#include <memory>

#include "credence/atomspace/pages.hpp"

namespace credence {

/// Every item starts as all-zero bytes, on huge pages where the system has them.
template <class Item>
class ZeroedArray {
 public:
  ZeroedArray() = default;
  explicit ZeroedArray(std::size_t size)
      : items_(static_cast<Item*>(allocate_zeroed(bytes_for(size), Fill::Dense)), Release{bytes_for(size)}) {}

  [[nodiscard]] Item* data() const { return items_.get(); }
  Item& operator[](std::size_t index) const { return data()[index]; }

 private:
  struct Release {
    std::size_t bytes;
    void operator()(Item* items) const { release_zeroed(items, bytes); }
  };

  static std::size_t bytes_for(std::size_t size) { return (size + 1) * sizeof(Item); }

  std::unique_ptr<Item, Release> items_;
};

}  // namespace credence
