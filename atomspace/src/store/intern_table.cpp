// How the intern table grows.
#include "store/intern_table.hpp"

#include "credence/atomspace/pages.hpp"

namespace credence {

InternTable::InternTable() {
  generations_[0] = static_cast<Slot*>(allocate_zeroed(bytes_of(0), Fill::Dense));
}

InternTable::~InternTable() {
  for (unsigned generation = 0; generation < generation_count; ++generation) {
    if (generations_[generation] != nullptr) release_zeroed(generations_[generation], bytes_of(generation));
  }
}

unsigned InternTable::generation_for(std::size_t atoms) {
  unsigned generation = 0;
  while (slot_count(generation) * shard_count * 3 / 4 < atoms) ++generation;
  return generation;
}

void InternTable::reserve(std::size_t atoms) {
  const unsigned wanted = generation_for(atoms);
  for (std::size_t shard = 0; wanted > 0 && shard < shard_count; ++shard) {
    if (generation_of(shard) >= wanted) continue;
    const std::lock_guard guard(shards_[shard].growing);
    if (generation_of(shard) >= wanted) continue;
    states_[shard].fetch_or(closed);
    grow(shard, wanted);
  }
}

void InternTable::count_sample(std::size_t shard, std::uint8_t generation) {
  const std::size_t samples = std::min(slot_count(generation), most_samples);
  if (++shards_[shard].full_samples >= samples * 13 / 16) close_shard(shard, generation);
}

void InternTable::close_shard(std::size_t shard, std::uint8_t generation) {
  states_[shard].compare_exchange_strong(generation, generation | closed);
}

void InternTable::grow_if_closed(std::size_t shard) {
  if ((states_[shard].load() & closed) == 0) return;
  const std::lock_guard guard(shards_[shard].growing);
  if ((states_[shard].load() & closed) != 0) grow(shard, generation_of(shard) + 1);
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
  std::uint32_t full_samples = 0;
  for (std::size_t index = 0; index < slot_count(outgrown); ++index) {
    std::uint64_t entry = 0;
    spin_until([&] { return !is_booked(entry = from[index].load()); });
    if (entry == 0 || !holds_atom(entry)) continue;
    std::size_t at = place(generation, entry, 0);
    for (std::size_t step = 1; to[at].load(std::memory_order_relaxed) != 0; ++step)
      at = place(generation, entry, step);
    to[at].store(entry, std::memory_order_relaxed);
    full_samples += is_sampled(generation, at) ? 1 : 0;
  }
  shards_[shard].full_samples = full_samples;
  states_[shard] = static_cast<std::uint8_t>(generation);

  const std::lock_guard guard(growth_);
  for (unsigned past = outgrown; past < generation; ++past) {
    if (++shards_past_[past] == shard_count && generations_[past] != nullptr) {
      discard_pages(generations_[past], bytes_of(past));
    }
  }
}

}  // namespace credence
