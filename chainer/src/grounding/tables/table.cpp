#include "grounding/tables/table.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "credence/atomspace/parallel.hpp"

namespace credence::grounding {
namespace {

/// What putting a row in an index costs, in rows that are filtered and in entries that are moved.
constexpr std::size_t filtered_per_indexed = 8;
constexpr std::size_t moved_per_indexed = 64;
constexpr std::size_t words_worth_sharing = std::size_t{1} << 16U;

}  // namespace

Table::Table(std::size_t arity, GrowingArray<Word> rows_in_order, RowOrder order, bool may_repeat)
    : Table(arity, true) {
  may_repeat_ = may_repeat;
  words_ = std::move(rows_in_order);
  size_ = static_cast<std::uint32_t>(words_.size() / width_);
  order_ = std::move(order);
}

std::size_t Table::bytes() const {
  std::size_t total = words_.size() * sizeof(Word) + set_.bytes();
  for (const auto& [columns, kept] : indexes_) total += kept.index ? kept.index->bytes() : 0;
  return total;
}

const Index& Table::index(const Columns& columns) const {
  const std::scoped_lock lock(mutex_);
  KeptIndex& kept = indexes_[columns];
  const bool is_new = !kept.index;
  Index& index = is_new ? kept.index.emplace(columns, width_) : *kept.index;
  if (is_stated() && !is_new && apply_edits(kept)) return index;
  if (is_stated()) index.clear();
  index.extend(row(0), size_, !is_stated());
  kept.edits_seen = edit_count();
  return index;
}

const RowSet& Table::set(bool is_sharded) const {
  const std::scoped_lock lock(mutex_);
  if (set_.make_ready(is_sharded ? Groups::rows_worth_sharding : size_)) repeats_ = in_set_ = 0;
  if (in_set_ == size_) return set_;
  repeats_ += size_ - in_set_ - set_.add(row(in_set_), size_ - in_set_, width_, in_set_, nullptr);
  in_set_ = size_;
  return set_;
}

bool Table::is_worth_indexing(const Columns& columns, std::size_t rows) const {
  const std::scoped_lock lock(mutex_);
  KeptIndex& kept = indexes_[columns];
  return kept.index || (kept.rows_filtered += rows) > filtered_per_indexed * size_;
}

bool Table::is_distinct() const {
  if (!may_repeat_ || is_stated()) return !may_repeat_;
  const std::scoped_lock lock(mutex_);
  std::ignore = set();
  return repeats_ == 0;
}

void Table::add(const Word* key, Word event) {
  Word* added = words_.extend(width_);
  for (std::size_t column = 0; column < arity_; ++column) added[column] = key[column];
  if (has_events()) added[arity_] = event;
  // Where the set has yet to be made or split, the next look-up sees to that.
  if (in_set_ == size_ && arity_ > 0 && size_ > 0 && size_ + 1 != Groups::rows_worth_sharding)
    in_set_ += static_cast<std::uint32_t>(set_.add(key, 1, arity_, size_, nullptr));
  ++size_;
}

void Table::add_new(Word* rows, std::size_t count) {
  if (count == 0) return;
  if (arity_ == 0) return size_ == 0 ? add(rows, {}) : void();
  std::ignore = set();
  const std::size_t added = set_.add(rows, count, width_, size_, rows);
  words_.append({rows, added * width_});
  in_set_ = size_ += static_cast<std::uint32_t>(added);
}

void Table::add_new(std::span<GrowingArray<Word>> by_shard) {
  std::vector<std::span<const Word>> parts(by_shard.size());
  const std::size_t per_shard = by_shard.size() / Groups::most_shards;
  parallel_each(Groups::most_shards, 1, [&](std::size_t shard) {
    for (std::size_t part = 0; part < per_shard; ++part) {
      GrowingArray<Word>& rows = by_shard[part * Groups::most_shards + shard];
      parts[shard * per_shard + part] = {
          rows.data(), width_ * set_.add(rows.data(), rows.size() / width_, width_, 0, rows.data())};
    }
  });
  append(parts);
  in_set_ = size_;
  for (GrowingArray<Word>& rows : by_shard) rows.truncate(0);
}

void Table::append(std::span<const std::span<const Word>> parts, bool may_repeat) {
  may_repeat_ = may_repeat_ || may_repeat;
  std::size_t total = 0;
  for (const std::span<const Word> part : parts) total += part.size();
  Word* const first = words_.extend(total);
  size_ = static_cast<std::uint32_t>(words_.size() / width_);
  // Most of the time goes to the faults of new pages, which the workers share.
  parallel_ranges(total, words_worth_sharing, [&](std::size_t begin, std::size_t end) {
    std::size_t start = 0;
    for (const std::span<const Word> part : parts) {
      const std::size_t from = std::max(begin, start);
      const std::size_t to = std::min(end, start + part.size());
      if (from < to) std::copy_n(part.data() + (from - start), to - from, first + from);
      start += part.size();
    }
  });
}

GrowingArray<Word> Table::release_rows() {
  size_ = 0;
  set_ = RowSet(arity_, is_numbered_);
  indexes_.clear();
  return std::move(words_);
}

void Table::edit(const Word* row, bool inserts) {
  edits_.insert(edits_.end(), row, row + width_);
  edits_.push_back(Word{inserts ? 1U : 0U});
  inserts ? ++size_ : --size_;
  has_new_edits_ = true;
}

bool Table::apply_edits(KeptIndex& kept) const {
  for (std::size_t moved = 0; kept.edits_seen < edit_count(); ++kept.edits_seen) {
    if (moved > moved_per_indexed * size_) return false;
    const Word* edit = edits_.data() + kept.edits_seen * (width_ + 1);
    moved += edit[width_] != Word{} ? kept.index->insert(edit, order_) : kept.index->erase(edit, order_);
  }
  return true;
}

/// Merges the rows that the edits leave with those that they add.
void Table::settle() const {
  const std::scoped_lock lock(mutex_);
  if (!has_new_edits_) return;
  std::unordered_set<Word> erased;
  std::vector<const Word*> added;
  for (std::size_t number = edit_count(); number-- > settled_edits_;) {
    const Word* edit = edits_.data() + number * (width_ + 1);
    if (edit[width_] == Word{}) erased.insert(edit[arity_]);
    if (!erased.contains(edit[arity_])) added.push_back(edit);
  }
  std::ranges::reverse(added);
  std::ranges::stable_sort(added, {}, [&](const Word* row) { return order_(row[arity_]); });

  GrowingArray<Word> merged;
  auto next = added.begin();
  for (const Word* row = words_.begin(); row != words_.end(); row += width_) {
    for (; next != added.end() && order_((*next)[arity_]) < order_(row[arity_]); ++next)
      merged.append({*next, width_});
    if (!erased.contains(row[arity_])) merged.append({row, width_});
  }
  for (; next != added.end(); ++next) merged.append({*next, width_});
  words_ = std::move(merged);
  settled_edits_ = edit_count();
  has_new_edits_.store(false, std::memory_order_release);
}

}  // namespace credence::grounding
