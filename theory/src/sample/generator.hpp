// Random numbers that are the same on every platform, so that a seed gives one theory.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "credence/atomspace/hash.hpp"

namespace credence::theory {

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() { return mix_hash(++state_, 0); }
  std::size_t below(std::size_t limit) { return next() % limit; }
  float fraction() { return static_cast<float>(next() >> 40U) * 0x1p-24F; }

  template <class Item>
  void shuffle(std::span<Item> items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace credence::theory
