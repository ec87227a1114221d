// Copies of a table's rows, grouped by some columns, so that a look-up reads one run of memory.
#pragma once

#include <functional>

#include "grounding/tables/groups.hpp"

namespace credence::grounding {

using Columns = std::vector<std::uint32_t>;

/// One word for the values of some columns. For several it is a hash, which other values may share.
[[nodiscard]] inline Word key_of(std::span<const Word> values) {
  if (values.size() <= 1) return values.empty() ? Word{} : values[0];
  return static_cast<Word>(spread(values.data(), values.size()) >> 33U);
}

/// Where a stated row stands among the others, by its last word.
using RowOrder = std::function<std::uint64_t(Word)>;

/// An entry is a row's number, and then the words of the row but for a sole key column.
class Index {
 public:
  struct Entries {
    const Word* first;
    std::uint32_t count;
  };

  Index(Columns columns, std::size_t width);

  [[nodiscard]] std::size_t stride() const { return stored_.size() + 1; }
  /// Where in an entry a column lies. Those that are no part of the key come first, in their order.
  [[nodiscard]] std::uint32_t offset_of(std::size_t column) const;
  [[nodiscard]] std::size_t bytes() const { return groups_.bytes(); }

  /// The rows that have these values in the key's columns, in the order of the table.
  [[nodiscard, gnu::always_inline]] Entries find(const Word* values) const {
    if (columns_.size() == 1) {
      const Shard& shard = groups_.shard_of(*values);
      const Group& group = shard.find(*values);
      return {shard.entries(group), group.size};
    }
    const Word key = key_of({values, columns_.size()});
    const Shard& shard = groups_.shard_of(key);
    const Group& group = shard.find(key, [&](const Group& found) { return has_key(shard, found, values); });
    return {shard.entries(group), group.size};
  }
  /// For an index on one column: the first of the two fetches that `find` and its reader wait for.
  void prefetch(Word value) const { groups_.shard_of(value).prefetch(value); }

  /// Takes in those of the rows that it has not seen. Unless they `are_numbered`, each gets the number 0.
  void extend(const Word* rows, std::size_t count, bool are_numbered);
  /// These keep each group in order, and return how many entries they had to move.
  std::size_t insert(const Word* row, const RowOrder& order);
  std::size_t erase(const Word* row, const RowOrder& order);
  void clear();

 private:
  [[nodiscard]] bool has_key(const Shard& shard, const Group& group, const Word* values) const {
    if (columns_.size() <= 1) return true;
    const Word* key = shard.entries(group) + stride() - columns_.size();
    for (std::size_t place = 0; place < columns_.size(); ++place) {
      if (key[place] != values[place]) return false;
    }
    return true;
  }
  [[nodiscard]] Word key_of_row(const Word* row) const;
  [[nodiscard]] std::pair<Shard&, Group&> group_of_row(const Word* row);
  /// The place for one more entry at the group's end.
  Word* add_entry(Shard& shard, Group& group) const;
  void write_entry(Word* entry, const Word* row, std::size_t number) const;
  [[nodiscard]] std::size_t rank_in(const Shard& shard, const Group& group, const Word* row,
                                    const RowOrder& order) const;
  void extend_share(const Word* rows, std::size_t count, bool are_numbered, std::size_t share,
                    std::size_t shares);

  Columns columns_;
  Columns stored_;
  std::size_t width_;
  std::size_t seen_ = 0;
  Groups groups_;
};

}  // namespace credence::grounding
