#include "grounding/tables/index.hpp"

#include <algorithm>
#include <bit>
#include <boost/container/small_vector.hpp>

#include "credence/atomspace/parallel.hpp"

namespace credence::grounding {
namespace {

/// Rows are taken in blocks, whose groups are all fetched before the first is used.
constexpr std::size_t rows_per_block = 64;
constexpr std::size_t rows_worth_sharing = 16384;

using Key = boost::container::small_vector<Word, 8>;

Key values_in(const Word* row, const Columns& columns) {
  Key values(columns.size(), boost::container::default_init);
  for (std::size_t place = 0; place < columns.size(); ++place) values[place] = row[columns[place]];
  return values;
}

}  // namespace

Index::Index(Columns columns, std::size_t width) : columns_(std::move(columns)), width_(width) {
  for (std::uint32_t column = 0; column < width; ++column) {
    if (std::ranges::count(columns_, column) == 0) stored_.push_back(column);
  }
  if (columns_.size() > 1) stored_.insert(stored_.end(), columns_.begin(), columns_.end());
}

std::uint32_t Index::offset_of(std::size_t column) const {
  return static_cast<std::uint32_t>(1 + (std::ranges::find(stored_, column) - stored_.begin()));
}

inline Word Index::key_of_row(const Word* row) const {
  if (columns_.size() == 1) return row[columns_[0]];
  const Key values = values_in(row, columns_);
  return key_of({values.data(), values.size()});
}

inline std::pair<Shard&, Group&> Index::group_of_row(const Word* row) {
  const Word key = key_of_row(row);
  Shard& shard = groups_.shard_of(key);
  if (columns_.size() <= 1) return {shard, shard.reach(key)};
  const Key values = values_in(row, columns_);
  return {shard, shard.reach(key, [&](const Group& found) { return has_key(shard, found, values.data()); })};
}

inline Word* Index::add_entry(Shard& shard, Group& group) const {
  if (group.size == group.capacity) [[unlikely]] {
    const Group old = shard.relocate(group, std::bit_ceil(std::size_t{group.size} + 1));
    std::copy_n(shard.entries(old), old.size * stride(), shard.entries(group));
    shard.release(old);
  }
  return shard.entries(group) + group.size++ * stride();
}

inline void Index::write_entry(Word* entry, const Word* row, std::size_t number) const {
  *entry++ = static_cast<Word>(number);
  for (const std::uint32_t column : stored_) *entry++ = row[column];
}

void Index::extend(const Word* rows, std::size_t count, bool are_numbered) {
  if (groups_.make_ready(count, stride())) seen_ = 0;
  const std::size_t shares =
      count - seen_ < rows_worth_sharing ? 1 : std::bit_floor(std::min(worker_count(), Groups::most_shards));
  if (seen_ < count)
    parallel_each(shares, 1,
                  [&](std::size_t share) { extend_share(rows, count, are_numbered, share, shares); });
  seen_ = count;
}

/// Each worker reads all the rows, and takes those of its own shards.
void Index::extend_share(const Word* rows, std::size_t count, bool are_numbered, std::size_t share,
                         std::size_t shares) {
  const auto for_each_row = [&](const auto& visit) {
    std::array<std::size_t, rows_per_block> own;
    for (std::size_t next = seen_; next < count;) {
      std::size_t taken = 0;
      for (; taken < own.size() && next < count; ++next) {
        own[taken] = next;
        taken += (groups_.shard_number(key_of_row(rows + next * width_)) & (shares - 1)) == share ? 1 : 0;
      }
      for (const std::size_t number : std::span(own).first(taken))
        prefetch(key_of_row(rows + number * width_));
      for (const std::size_t number : std::span(own).first(taken)) {
        const auto [shard, group] = group_of_row(rows + number * width_);
        visit(shard, group, number);
      }
    }
  };
  // Counting first gives each group its room at once. A key of several columns is told by its first entry.
  if (seen_ == 0 && columns_.size() <= 1) {
    for_each_row([](Shard& /*shard*/, Group& group, std::size_t /*number*/) { ++group.size; });
    for (std::size_t shard = share; shard < groups_.shards().size(); shard += shares)
      groups_.shards()[shard].allocate_as_counted();
  }
  for_each_row([&](Shard& shard, Group& group, std::size_t number) {
    write_entry(add_entry(shard, group), rows + number * width_, are_numbered ? number : 0);
  });
}

/// The number of entries that do not come after the row.
std::size_t Index::rank_in(const Shard& shard, const Group& group, const Word* row,
                           const RowOrder& order) const {
  const Word* last_words = shard.entries(group) + offset_of(width_ - 1);
  const std::uint64_t own = order(row[width_ - 1]);
  std::size_t low = 0;
  for (std::size_t high = group.size; low < high;) {
    const std::size_t middle = (low + high) / 2;
    order(last_words[middle * stride()]) <= own ? low = middle + 1 : high = middle;
  }
  return low;
}

std::size_t Index::insert(const Word* row, const RowOrder& order) {
  const auto [shard, group] = group_of_row(row);
  const std::size_t rank = rank_in(shard, group, row, order);
  Word* end = add_entry(shard, group);
  Word* entry = shard.entries(group) + rank * stride();
  std::copy_backward(entry, end, end + stride());
  write_entry(entry, row, 0);
  return group.size - rank;
}

/// The last entry of a group stays where it is, and so still tells the group's key.
std::size_t Index::erase(const Word* row, const RowOrder& order) {
  const auto [shard, group] = group_of_row(row);
  const std::size_t rank = rank_in(shard, group, row, order);
  Word* after = shard.entries(group) + rank * stride();
  std::copy(after, shard.entries(group) + group.size-- * stride(), after - stride());
  return group.size + 1 - rank;
}

void Index::clear() {
  groups_.clear();
  seen_ = 0;
}

}  // namespace credence::grounding
