// How the intern table grows.
#include "store/intern_table.hpp"

#include "credence/atomspace/column.hpp"

namespace credence {

InternTable::InternTable() {
  generations_[0] = static_cast<Slot*>(allocate_zeroed(bytes_of(0), Fill::Dense));
}

InternTable::~InternTable() {
  for (unsigned generation = 0; generation < generation_count; ++generation) {
    if (generations_[generation] != nullptr) release_zeroed(generations_[generation], bytes_of(generation));
  }
}

void InternTable::reserve(std::size_t atoms) {
  unsigned wanted = 0;
  while (capacity(wanted) * shard_count < atoms) ++wanted;
  for (std::size_t shard = 0; shard < shard_count; ++shard) {
    if (generation_of(shard) >= wanted) continue;
    const std::lock_guard guard(shards_[shard].lock);
    if (generation_of(shard) < wanted) grow(shard, wanted);
  }
}

void InternTable::grow(std::size_t shard, unsigned generation) {
  {
    const std::lock_guard guard(growth_);
    if (generations_[generation] == nullptr) {
      generations_[generation] = static_cast<Slot*>(allocate_zeroed(bytes_of(generation), Fill::Dense));
    }
  }
  const unsigned outgrown = generation_of(shard);
  const Slot* from = table(outgrown, shard);
  Slot* to = table(generation, shard);
  const std::size_t last_slot = slot_count(generation) - 1;
  for (std::size_t index = 0; index < slot_count(outgrown); ++index) {
    const std::uint64_t entry = from[index].load(std::memory_order_relaxed);
    if (entry == 0) continue;
    std::size_t at = home(generation, entry);
    while (to[at].load(std::memory_order_relaxed) != 0) at = (at + 1) & last_slot;
    to[at].store(entry, std::memory_order_relaxed);
  }
  shard_generation_[shard].store(static_cast<std::uint8_t>(generation), std::memory_order_release);

  const std::lock_guard guard(growth_);
  for (unsigned past = outgrown; past < generation; ++past) {
    if (++shards_past_[past] == shard_count && generations_[past] != nullptr) {
      discard_zeroed(generations_[past], bytes_of(past));
    }
  }
}

}  // namespace credence
