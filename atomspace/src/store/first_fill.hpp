// Fills an empty intern table with many atoms at once, in plain writes.
#pragma once

#include "credence/atomspace/prefetch.hpp"
#include "store/intern_table.hpp"

namespace credence {

/// The atoms have the ids from 1 on. It works in a generation that no look-up can reach yet, and for as long
/// as it lives, other threads' insertions wait.
class InternTable::FirstFill {
 public:
  FirstFill(InternTable& table, std::size_t atoms);
  FirstFill(const FirstFill&) = delete;
  FirstFill& operator=(const FirstFill&) = delete;
  /// Unless it was published, the table is as it was.
  ~FirstFill();

  /// Whether the table is unused. Nothing else may be called unless it is.
  [[nodiscard]] bool is_possible() const { return slots_ != nullptr; }

  /// Fills one of `parts` ranges of shards, beside the others. `hash_of(n)` is the hash of the atom n + 1.
  /// Returns false where two hashes are equal, or a shard gets far more than its share.
  template <class HashOf>
  [[nodiscard]] bool fill(std::size_t part, std::size_t parts, const HashOf& hash_of) {
    constexpr std::size_t lookahead = 24;
    const unsigned generation = generation_;
    const std::size_t first = shard_count * part / parts;
    const std::size_t count = shard_count * (part + 1) / parts - first;
    const auto slot_at = [&, slots = slots_](std::uint64_t hash, std::size_t step) {
      return slots + shard_of(hash) * slot_count(generation) + place(generation, hash, step);
    };
    std::array<std::uint32_t, shard_count> full_samples{};
    for (std::size_t atom = 0, end = atoms_; atom < end; ++atom) {
      if (const std::uint64_t ahead = hash_of(std::min(atom + lookahead, end - 1));
          shard_of(ahead) - first < count)
        prefetch_to_write(slot_at(ahead, 0));
      const std::uint64_t hash = hash_of(atom);
      if (shard_of(hash) - first >= count) continue;
      std::size_t step = 0;
      while (const std::uint64_t entry = slot_at(hash, step)->load(std::memory_order_relaxed)) {
        if (agree(entry, hash) && hash_of(index_of(atom_in(entry)) - 1) == hash) return false;
        if (++step == slot_count(generation)) return false;
      }
      slot_at(hash, step)->store((hash & fragment_mask) | (atom + 1), std::memory_order_relaxed);
      full_samples[shard_of(hash)] += is_sampled(generation, place(generation, hash, step)) ? 1 : 0;
    }
    std::copy_n(full_samples.begin() + first, count, full_samples_.begin() + first);
    return true;
  }

  /// Once the atoms' records are whole.
  void publish();

 private:
  InternTable& table_;
  std::size_t atoms_;
  unsigned generation_;
  Slot* slots_ = nullptr;
  std::array<std::uint32_t, shard_count> full_samples_{};
};

}  // namespace credence
