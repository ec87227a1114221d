// The hash sets use linear probing, and are at most two thirds full.
#include "grounding/tables/row_set.hpp"

#include <algorithm>

namespace credence::grounding {
namespace {

/// A bitmap is so much faster that it may take this many times the memory of the hash set.
constexpr std::size_t bitmap_allowance = 2;
/// How far ahead the groups of rows are fetched.
constexpr std::size_t rows_ahead = 8;

void set_bit(Word* bits, Word value) {
  Word& word = bits[index_of(value) / 32];
  word = static_cast<Word>(index_of(word) | 1U << index_of(value) % 32);
}

template <class Visit>
void for_each_bit(const Word* bits, std::size_t words, const Visit& visit) {
  for (std::size_t word = 0; word < words; ++word) {
    for (auto rest = static_cast<std::uint32_t>(bits[word]); rest != 0; rest &= rest - 1)
      visit(static_cast<Word>(32 * word + std::countr_zero(rest)));
  }
}

}  // namespace

std::size_t RowSet::add(const Word* rows, std::size_t count, std::size_t width, std::uint32_t number,
                        Word* kept) {
  if (stride_ == 1) return add_as<1, 1>(rows, count, width, number, kept);
  if (rest_ == 1) return add_as<1, 2>(rows, count, width, number, kept);
  if (stride_ == 2) return add_as<2, 2>(rows, count, width, number, kept);
  return add_as<0, 0>(rows, count, width, number, kept);
}

/// A size of 0 stands for any.
template <std::size_t fixed_rest, std::size_t fixed_stride>
std::size_t RowSet::add_as(const Word* rows, std::size_t count, std::size_t width, std::uint32_t number,
                           Word* kept) {
  const std::size_t rest = fixed_rest != 0 ? fixed_rest : rest_;
  const std::size_t stride = fixed_stride != 0 ? fixed_stride : stride_;
  const std::size_t lead = lead_;
  std::size_t added = 0;
  Shard* shard = nullptr;
  Group* group = nullptr;
  for (const Word *row = rows, *end = rows + count * width; row != end; row += width) {
    if (const Word key = lead != 0 ? row[0] : Word{}; group == nullptr || group->key != key) {
      if (lead != 0 && row + rows_ahead * width < end)
        groups_.shard_of(row[rows_ahead * width]).prefetch(row[rows_ahead * width]);
      shard = &groups_.shard_of(key);
      group = &shard->reach(key);
    }
    const Word* columns = row + lead;
    const auto is_bitmap = [&] { return stride == 1 && group->is_bitmap; };
    if (is_bitmap() ? index_of(*columns) / 32 >= group->capacity
                    : 3 * std::size_t{group->size} >= 2 * std::size_t{group->capacity})
      enlarge(*shard, *group, *columns);

    if (is_bitmap()) {
      if (has_bit(*shard, *group, *columns)) continue;
      set_bit(shard->entries(*group), *columns);
    } else {
      Word* slot = slot_of(*shard, *group, columns, rest, stride);
      if (*slot != vacant) continue;
      for (std::size_t column = 0; column < rest; ++column) slot[column] = columns[column];
      if (stride > rest) slot[rest] = static_cast<Word>(number + added);
    }
    ++group->size;
    ++added;
    if (kept == nullptr) continue;
    *kept = row[0];
    for (std::size_t column = 0; column < rest; ++column) kept[lead + column] = columns[column];
    kept += lead + rest;
  }
  return added;
}

void RowSet::enlarge(Shard& shard, Group& group, Word value) const {
  // Small groups are most, so they skip a size.
  const std::size_t size = group.size;
  const std::size_t slots = size == 0 ? 4 : std::max<std::size_t>(16, std::bit_ceil(size * 3 / 2 + 2));
  std::size_t bitmap_words = ~std::size_t{0};
  if (stride_ == 1) {
    std::size_t greatest =
        std::max<std::size_t>(index_of(value), group.is_bitmap ? 32 * std::size_t{group.capacity} - 1 : 0);
    for (const Word member : std::span(shard.entries(group), group.is_bitmap ? 0 : group.capacity))
      greatest = std::max(greatest, member != vacant ? index_of(member) : 0);
    bitmap_words = std::bit_ceil(greatest / 32 + 1);
  }
  const bool is_bitmap = bitmap_words <= bitmap_allowance * slots;
  const Group old = shard.relocate(group, is_bitmap ? bitmap_words : slots);
  group.is_bitmap = is_bitmap;
  std::fill_n(shard.entries(group), group.capacity * stride_, is_bitmap ? Word{} : vacant);

  const auto keep = [&](const Word* entry) {
    if (is_bitmap) return set_bit(shard.entries(group), *entry);
    Word* slot = slot_of(shard, group, entry);
    for (std::size_t word = 0; word < stride_; ++word) slot[word] = entry[word];
  };
  if (old.is_bitmap) {
    for_each_bit(shard.entries(old), old.capacity, [&](Word member) { keep(&member); });
  } else {
    for (const Word *entry = shard.entries(old), *end = entry + old.capacity * stride_; entry != end;
         entry += stride_) {
      if (*entry != vacant) keep(entry);
    }
  }
  shard.release(old);
}

}  // namespace credence::grounding
