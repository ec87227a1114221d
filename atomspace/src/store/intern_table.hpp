// The index from content hash to atom, which makes equal atoms one.
//
// It is open addressing in shards. Look-ups take no lock and write nothing; an insertion locks one shard.
// Shards fill at the same pace, so the tables of one size lie side by side in one allocation, a generation,
// which can use huge pages. An outgrown generation stays readable for look-ups that are still in it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>

#include "credence/atomspace/ids.hpp"
#include "store/spin_lock.hpp"

namespace credence {

class InternTable {
 public:
  InternTable();
  InternTable(const InternTable&) = delete;
  InternTable& operator=(const InternTable&) = delete;
  ~InternTable();

  /// The atom with this hash for which `matches` holds, or `none`.
  template <class Matches>
  [[nodiscard]] AtomId find(std::uint64_t hash, const Matches& matches) const {
    for (;;) {
      const unsigned generation = generation_of(hash);
      const AtomId found = probe(generation, hash, matches).atom;
      if (found != AtomId::none || generation == generation_of(hash)) return found;
    }
  }

  /// As `find`, but a missing atom is made by `create`, before any other thread can find it.
  template <class Matches, class Create>
  AtomId find_or_add(std::uint64_t hash, const Matches& matches, const Create& create) {
    Shard& shard = shards_[shard_of(hash)];
    if (const AtomId found = probe(generation_of(hash), hash, matches).atom; found != AtomId::none)
      return found;

    const std::lock_guard guard(shard.lock);
    if (shard.size >= capacity(generation_of(hash))) grow(shard_of(hash), generation_of(hash) + 1);
    const auto [found, slot] = probe(generation_of(hash), hash, matches);
    if (found != AtomId::none) return found;
    const AtomId atom = create();
    slot->store((hash & fragment_mask) | index_of(atom), std::memory_order_release);
    ++shard.size;
    return atom;
  }

  void prefetch(std::uint64_t hash) const {
    const unsigned generation = generation_of(hash);
    __builtin_prefetch(table(generation, shard_of(hash)) + home(generation, hash));
  }

  /// For an atom that is probably new. Another worker has often had the lock since this one did.
  void prefetch_for_adding(std::uint64_t hash) const {
    const unsigned generation = generation_of(hash);
    __builtin_prefetch(table(generation, shard_of(hash)) + home(generation, hash), 1);
    __builtin_prefetch(&shards_[shard_of(hash)], 1);
  }

  /// The atom that probably has this hash, found without reading any record.
  [[nodiscard]] AtomId guess(std::uint64_t hash) const {
    return probe(generation_of(hash), hash, [](AtomId /*atom*/) { return true; }).atom;
  }

  void reserve(std::size_t atoms);

 private:
  /// The top half of the hash, which also gives the slot's home, above the atom's id.
  using Slot = std::atomic<std::uint64_t>;
  static constexpr std::uint64_t fragment_mask = ~std::uint64_t{0} << 32U;
  static constexpr std::size_t shard_count = 256;
  static constexpr unsigned first_bits = 3;
  static constexpr std::size_t generation_count = 32 - first_bits;

  struct alignas(64) Shard {
    SpinLock lock;
    std::uint32_t size = 0;
  };

  struct Probe {
    AtomId atom;
    Slot* slot;
  };

  static std::size_t shard_of(std::uint64_t hash) { return hash % shard_count; }
  static std::size_t slot_count(unsigned generation) { return std::size_t{1} << (first_bits + generation); }
  static std::size_t capacity(unsigned generation) { return slot_count(generation) * 4 / 5; }
  static std::size_t bytes_of(unsigned generation) {
    return shard_count * slot_count(generation) * sizeof(Slot);
  }
  static std::size_t home(unsigned generation, std::uint64_t hash) {
    return hash >> (64 - first_bits - generation);
  }

  [[nodiscard]] unsigned generation_of(std::uint64_t hash) const {
    return shard_generation_[shard_of(hash)].load(std::memory_order_acquire);
  }
  [[nodiscard]] Slot* table(unsigned generation, std::size_t shard) const {
    return generations_[generation] + shard * slot_count(generation);
  }

  template <class Matches>
  [[nodiscard]] Probe probe(unsigned generation, std::uint64_t hash, const Matches& matches) const {
    Slot* slots = table(generation, shard_of(hash));
    for (std::size_t at = home(generation, hash);; at = (at + 1) & (slot_count(generation) - 1)) {
      const std::uint64_t entry = slots[at].load(std::memory_order_acquire);
      const auto atom = static_cast<AtomId>(entry);
      if (entry == 0 || (((entry ^ hash) & fragment_mask) == 0 && matches(atom))) return {atom, slots + at};
    }
  }

  /// The caller holds the shard's lock.
  void grow(std::size_t shard, unsigned generation);

  std::array<std::atomic<std::uint8_t>, shard_count> shard_generation_{};
  std::array<Slot*, generation_count> generations_{};
  std::array<Shard, shard_count> shards_{};
  std::mutex growth_;
  std::array<std::size_t, generation_count> shards_past_{};
};

}  // namespace credence
