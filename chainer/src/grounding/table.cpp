// Both hash tables use open addressing with linear probing, and are at most two thirds full.
#include "grounding/table.hpp"

#include <algorithm>
#include <utility>

#include "credence/atomspace/column.hpp"

namespace credence::grounding {
namespace {

/// How far ahead a loop over rows fetches their slots.
constexpr std::size_t rows_ahead = 16;

bool is_crowded(std::size_t used, std::size_t slots) { return 3 * used > 2 * slots; }

template <class Slot, class IsUsed>
void double_slots(std::vector<Slot>& slots, const IsUsed& is_used) {
  std::vector<Slot> larger;
  reserve_dense(larger, 2 * slots.size());
  larger.resize(2 * slots.size());
  for (const Slot& slot : slots) {
    if (!is_used(slot)) continue;
    std::size_t place = slot.hash & (larger.size() - 1);
    while (is_used(larger[place])) place = (place + 1) & (larger.size() - 1);
    larger[place] = slot;
  }
  slots = std::move(larger);
}

}  // namespace

void Index::update(const Table& table) {
  if (rows_ == table.size()) return;
  stride_ = table.width() + 1;
  std::vector<std::uint32_t> hashes(table.size() - rows_);
  for (std::size_t item = 0; item < hashes.size(); ++item) {
    KeyHash hash;
    for (const std::uint32_t column : columns_) hash.add(table.row(rows_ + item)[column]);
    hashes[item] = hash.value();
  }
  const auto slot_for = [&](std::size_t item) -> Slot& {
    if (item + rows_ahead < hashes.size())
      __builtin_prefetch(&slots_[hashes[item + rows_ahead] & (slots_.size() - 1)]);
    return slots_[place_of(hashes[item])];
  };

  // Counting first gives each group its room at once.
  for (std::size_t item = 0; item < hashes.size(); ++item) {
    Slot& slot = slot_for(item);
    slot.hash = hashes[item];
    if (slot.wanted++ == 0 && is_crowded(++groups_, slots_.size()))
      double_slots(slots_, [](const Slot& one) { return one.wanted != 0; });
  }
  if (rows_ == 0) reserve_dense(entries_, hashes.size() * stride_);
  for (std::size_t item = 0; item < hashes.size(); ++item, ++rows_) {
    Slot& slot = slot_for(item);
    if (slot.wanted > slot.capacity) make_room(slot);
    Word* entry = entries_.data() + (std::size_t{slot.first} + slot.size++) * stride_;
    *entry = static_cast<Word>(rows_);
    std::copy_n(table.row(rows_), table.width(), entry + 1);
  }
}

void Index::make_room(Slot& slot) {
  const std::size_t end = entries_.size();
  slot.capacity = std::max(slot.wanted, 2 * slot.capacity);
  entries_.resize(end + slot.capacity * stride_);
  std::copy_n(entries_.data() + slot.first * stride_, slot.size * stride_, entries_.data() + end);
  slot.first = static_cast<std::uint32_t>(end / stride_);
}

Table::Table(std::size_t arity, std::vector<Word> rows_with_events)
    : arity_(arity),
      width_(arity + 1),
      size_(static_cast<std::uint32_t>(rows_with_events.size() / width_)),
      words_(std::move(rows_with_events)),
      slots_() {}

void Table::add(const Word* key, std::uint32_t hash, Word event) {
  slots_[place_of(key, hash)] = {hash, size_++};
  for (std::size_t column = 0; column < arity_; ++column) words_.push_back(key[column]);
  if (has_events()) words_.push_back(event);
  if (is_crowded(size_, slots_.size())) double_slots(slots_, [](Slot slot) { return slot.row != no_row; });
}

const Index& Table::index(const Columns& columns) const {
  const std::scoped_lock lock(indexes_mutex_);
  Index& index = indexes_.try_emplace(columns, columns).first->second;
  index.update(*this);
  return index;
}

}  // namespace credence::grounding
