// Entries grouped by a key, each group in one run of memory. Indexes and sets of rows are both made of this.
// A large one is split into shards by the hash of the key, so that threads can fill it without locks.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "credence/atomspace/growing_array.hpp"
#include "credence/atomspace/ids.hpp"
#include "credence/atomspace/prefetch.hpp"

namespace credence::grounding {

/// What a column or a register holds: an atom, or an event.
using Word = AtomId;
/// Marks an empty slot. No atom or event has this number.
inline constexpr Word vacant{~std::uint32_t{0}};

/// Fibonacci hashing, which spreads the dense ids of atoms evenly. Use its high bits.
[[nodiscard]] inline std::uint64_t spread(Word word) { return index_of(word) * 0x9e3779b97f4a7c15U; }

[[nodiscard]] inline std::uint64_t spread(const Word* words, std::size_t count) {
  std::uint64_t hash = spread(words[0]);
  for (std::size_t place = 1; place < count; ++place)
    hash = (hash + (hash >> 32U) + index_of(words[place])) * 0xbf58476d1ce4e5b9U;
  return hash;
}

struct Group {
  Word key = vacant;
  std::uint32_t size = 0;
  std::uint32_t first = 0;  ///< this and the capacity count entries
  std::uint32_t capacity : 31 = 0;
  bool is_bitmap : 1 = false;
};

/// A hash table of groups, with linear probing, and the memory of their entries.
class alignas(64) Shard {
 public:
  static constexpr unsigned choice_bits = 6;  ///< of a hash, which choose the shard

  explicit Shard(std::size_t stride) : stride_(stride) {}

  /// The group with this key of which `is_right` holds, or else an empty one.
  template <class IsRight>
  [[nodiscard, gnu::always_inline]] const Group& find(Word key, const IsRight& is_right) const {
    for (std::size_t place = home_of(key);; place = (place + 1) & mask_) {
      const Group& group = groups_[place];
      if ((group.key == key && is_right(group)) || group.key == vacant) return group;
    }
  }
  [[nodiscard, gnu::always_inline]] const Group& find(Word key) const {
    return find(key, [](const Group& /*group*/) { return true; });
  }
  /// The same, but a missing group is added. That may move the others.
  template <class... IsRight>
  [[gnu::always_inline]] Group& reach(Word key, const IsRight&... is_right) {
    const Group& group = find(key, is_right...);
    return group.key != vacant ? groups_[&group - groups_.data()] : add(key);
  }
  void prefetch(Word key) const { prefetch_to_read(&groups_[home_of(key)]); }

  [[nodiscard]] Word* entries(const Group& group) const { return entries_.data() + group.first * stride_; }
  /// Gives the group other memory, and returns the group as it was. Its old entries may be read until it is
  /// released.
  [[nodiscard]] Group relocate(Group& group, std::size_t capacity);
  void release(const Group& old);
  /// Gives each group, none of which has memory yet, room for its size, and empties it.
  void allocate_as_counted();

  [[nodiscard]] std::size_t bytes() const {
    return groups_.size() * sizeof(Group) + entries_.size() * sizeof(Word);
  }

 private:
  [[nodiscard]] std::size_t home_of(Word key) const { return spread(key) << choice_bits >> shift_; }
  Group& add(Word key);
  Group& place(const Group& group);

  std::vector<Group> groups_{2};
  std::size_t mask_ = 1;
  unsigned shift_ = 63;
  std::uint32_t used_ = 0;
  std::size_t stride_;
  GrowingArray<Word> entries_;
  /// By the logarithm of their capacity, lists of free runs. Each holds where the next one starts, plus 1.
  std::array<std::uint32_t, 32> free_{};
};

class Groups {
 public:
  static constexpr std::size_t most_shards = std::size_t{1} << Shard::choice_bits;
  /// Fewer rows lie in one shard, so that thousands of small tables cost little.
  static constexpr std::size_t rows_worth_sharding = 4096;

  /// Returns whether it was emptied, to be split for so many rows. Call it before the first use.
  bool make_ready(std::size_t rows, std::size_t stride);
  void clear() { shards_.clear(); }

  [[nodiscard]] std::size_t shard_number(Word key) const {
    return spread(key) >> (64 - Shard::choice_bits) & mask_;
  }
  [[nodiscard]] const Shard& shard_of(Word key) const { return shards_[shard_number(key)]; }
  [[nodiscard]] Shard& shard_of(Word key) { return shards_[shard_number(key)]; }
  [[nodiscard]] std::span<Shard> shards() { return shards_; }
  [[nodiscard]] std::size_t bytes() const;

 private:
  std::vector<Shard> shards_;
  std::size_t mask_ = 0;
};

}  // namespace credence::grounding
