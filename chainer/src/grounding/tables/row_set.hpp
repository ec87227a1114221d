// Which rows a table has. They are grouped by their first column, and each group is a small hash set of the
// other columns, or a bitmap where that is no larger. Joins give rows with the same first column together, so
// most look-ups stay in the cache.
#pragma once

#include <bit>

#include "grounding/tables/groups.hpp"

namespace credence::grounding {

inline constexpr std::uint32_t no_row = ~std::uint32_t{0};

/// Threads may add to different shards at once.
class RowSet {
 public:
  /// Unless it `is_numbered`, it tells only whether a row is there, and gives each the number 0.
  RowSet(std::size_t arity, bool is_numbered)
      : lead_(arity > 1 ? 1 : 0), rest_(arity - lead_), stride_(rest_ + (is_numbered ? 1 : 0)) {}

  /// See `Groups::make_ready`.
  bool make_ready(std::size_t rows) { return groups_.make_ready(rows, stride_); }
  [[nodiscard]] std::size_t shard_number(const Word* row) const { return groups_.shard_number(key_of(row)); }
  [[nodiscard]] std::size_t bytes() const { return groups_.bytes(); }

  [[nodiscard, gnu::always_inline]] std::uint32_t find(const Word* row) const {
    const Shard& shard = groups_.shard_of(key_of(row));
    const Group& group = shard.find(key_of(row));
    if (group.is_bitmap) return has_bit(shard, group, row[lead_]) ? 0 : no_row;
    if (group.size == 0) return no_row;
    const Word* slot = slot_of(shard, group, row + lead_);
    return *slot == vacant ? no_row : stride_ > rest_ ? static_cast<std::uint32_t>(slot[rest_]) : 0;
  }

  /// Adds the rows, which lie `width` apart, and numbers the new ones from `number`. Returns how many those
  /// are. If `kept` is not null, they are copied there; it may be `rows`.
  std::size_t add(const Word* rows, std::size_t count, std::size_t width, std::uint32_t number, Word* kept);

 private:
  [[nodiscard]] Word key_of(const Word* row) const { return lead_ != 0 ? row[0] : Word{}; }

  [[nodiscard]] static bool has_bit(const Shard& shard, const Group& group, Word value) {
    const std::size_t word = index_of(value) / 32;
    return word < group.capacity && (index_of(shard.entries(group)[word]) >> index_of(value) % 32 & 1U) != 0;
  }

  /// Where these columns are, or would be put. `rest` and `stride` may be constants, for speed.
  [[nodiscard, gnu::always_inline]] static Word* slot_of(const Shard& shard, const Group& group,
                                                         const Word* columns, std::size_t rest,
                                                         std::size_t stride) {
    Word* const slots = shard.entries(group);
    const std::size_t capacity = group.capacity;
    for (std::size_t place = (spread(columns, rest) >> 32U) * capacity >> 32U;;
         place = (place + 1) & (capacity - 1)) {
      Word* slot = slots + place * stride;
      std::size_t same = 0;
      while (same < rest && slot[same] == columns[same]) ++same;
      if (same == rest || *slot == vacant) return slot;
    }
  }
  [[nodiscard, gnu::always_inline]] Word* slot_of(const Shard& shard, const Group& group,
                                                  const Word* columns) const {
    return rest_ == 1 ? slot_of(shard, group, columns, 1, stride_)
                      : slot_of(shard, group, columns, rest_, stride_);
  }

  template <std::size_t fixed_rest, std::size_t fixed_stride>
  std::size_t add_as(const Word* rows, std::size_t count, std::size_t width, std::uint32_t number,
                     Word* kept);
  /// Makes room for a row whose second column is `value`.
  void enlarge(Shard& shard, Group& group, Word value) const;

  std::size_t lead_;  ///< how many columns choose the group
  std::size_t rest_;
  std::size_t stride_;
  Groups groups_;
};

}  // namespace credence::grounding
