#include "grounding/tables/groups.hpp"

#include <bit>
#include <limits>
#include <new>
#include <utility>

namespace credence::grounding {

namespace {

constexpr std::size_t most_entries = std::numeric_limits<std::int32_t>::max();

}  // namespace

Group& Shard::add(Word key) {
  if (3 * std::size_t{++used_} > 2 * groups_.size()) {
    const std::vector<Group> old = std::exchange(groups_, std::vector<Group>(2 * groups_.size()));
    mask_ = groups_.size() - 1;
    --shift_;
    for (const Group& group : old) {
      if (group.key != vacant) place(group);
    }
  }
  return place({.key = key});
}

Group& Shard::place(const Group& group) {
  std::size_t at = home_of(group.key);
  while (groups_[at].key != vacant) at = (at + 1) & mask_;
  return groups_[at] = group;
}

Group Shard::relocate(Group& group, std::size_t capacity) {
  const Group old = group;
  std::uint32_t& free = free_[std::bit_width(capacity - 1)];
  if (free != 0) {
    group.first = free - 1;
    free = static_cast<std::uint32_t>(*entries(group));
  } else {
    const std::size_t first = entries_.size() / stride_;
    if (first + capacity > most_entries) throw std::bad_alloc();
    entries_.extend(capacity * stride_);
    group.first = static_cast<std::uint32_t>(first);
  }
  group.capacity = capacity & most_entries;
  return old;
}

void Shard::release(const Group& old) {
  if (old.capacity == 0) return;
  *entries(old) = Word{std::exchange(free_[std::bit_width(std::size_t{old.capacity}) - 1], old.first + 1)};
}

void Shard::allocate_as_counted() {
  std::uint32_t total = 0;
  for (Group& group : groups_) {
    group.first = total;
    group.capacity = group.size & most_entries;
    total += std::exchange(group.size, 0);
  }
  entries_.extend(total * stride_);
}

bool Groups::make_ready(std::size_t rows, std::size_t stride) {
  const std::size_t wanted = rows < rows_worth_sharding ? 1 : most_shards;
  if (shards_.size() >= wanted) return false;
  shards_.clear();
  shards_.reserve(wanted);
  while (shards_.size() < wanted) shards_.emplace_back(stride);
  mask_ = wanted - 1;
  return true;
}

std::size_t Groups::bytes() const {
  std::size_t total = 0;
  for (const Shard& shard : shards_) total += shard.bytes();
  return total;
}

}  // namespace credence::grounding
