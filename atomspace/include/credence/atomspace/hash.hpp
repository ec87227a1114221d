// Mixing for content hashes, which must be the same on every run and machine.
#pragma once

#include <bit>
#include <cstdint>

namespace credence {

/// Folds `value` into `hash`; the order of values matters. The multipliers are those of SplitMix64.
[[nodiscard]] constexpr std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t value) {
  std::uint64_t mixed = hash * 0x9e3779b97f4a7c15U + value;
  mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9U;
  mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
  return mixed ^ (mixed >> 31U);
}

/// Folds in each number as a double.
template <class... Numbers>
[[nodiscard]] constexpr std::uint64_t mix_numbers(std::uint64_t hash, Numbers... numbers) {
  ((hash = mix_hash(hash, std::bit_cast<std::uint64_t>(static_cast<double>(numbers)))), ...);
  return hash;
}

}  // namespace credence
