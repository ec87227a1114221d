// Keeps insertions out of the intern table during its first fill, and then hands it the new generation.
#include "store/first_fill.hpp"

#include "credence/atomspace/pages.hpp"

namespace credence {

InternTable::FirstFill::FirstFill(InternTable& table, std::size_t atoms)
    : table_(table), atoms_(atoms), generation_(std::max(1U, generation_for(atoms))) {
  slots_ = static_cast<Slot*>(allocate_zeroed(bytes_of(generation_), Fill::Dense));
  bool unused = true;
  for (std::size_t shard = 0; shard < shard_count; ++shard) {
    table.shards_[shard].growing.lock();
    const Slot* slots = table.table(0, shard);
    unused = unused && table.states_[shard].fetch_or(closed) == 0 &&
             std::all_of(slots, slots + slot_count(0), [](const Slot& slot) { return slot.load() == 0; });
  }
  if (!unused) release_zeroed(std::exchange(slots_, nullptr), bytes_of(generation_));
}

// A shard that stays closed grows at its next insertion.
InternTable::FirstFill::~FirstFill() {
  if (slots_ != nullptr) release_zeroed(slots_, bytes_of(generation_));
  for (Shard& shard : table_.shards_) shard.growing.unlock();
}

void InternTable::FirstFill::publish() {
  table_.generations_[generation_] = std::exchange(slots_, nullptr);
  for (std::size_t shard = 0; shard < shard_count; ++shard) {
    table_.shards_[shard].full_samples = full_samples_[shard];
    table_.states_[shard] = static_cast<std::uint8_t>(generation_);
  }
}

}  // namespace credence
