// A bounded heap finds the first few rows, and a radix sort orders them all.
#include "results/row_order.hpp"

#include <algorithm>
#include <utility>

#include "credence/atomspace/content_order.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/atomspace/prefetch.hpp"

namespace credence {
namespace {

/// The numbers of the first `count` of those rows. A heap holds the best so far. Its worst only improves, so
/// a first column that once lost is never compared again.
std::vector<std::size_t> first_among(const CertainRows& rows, std::size_t begin, std::size_t end,
                                     std::size_t count) {
  const AtomSpace& space = *rows.space;
  const auto comes_first = [&](std::size_t first, std::size_t second) {
    return std::ranges::lexicographical_compare(
        rows.row(first), rows.row(second),
        [&](AtomId one, AtomId other) { return reads_before(space, one, other); });
  };
  constexpr std::size_t ahead = 8;
  Column<bool> has_lost(Fill::Sparse);
  std::vector<std::size_t> best;
  for (std::size_t number = begin; number < end; ++number) {
    if (best.size() == count) {
      const AtomId lead = rows.row(number)[0];
      bool& is_lost = has_lost.reach(index_of(lead));
      if (is_lost) continue;
      if (number + 2 * ahead < end) {
        space.prefetch(rows.row(number + 2 * ahead)[0]);
        prefetch_to_read(space.name(rows.row(number + ahead)[0]).data());
      }
      is_lost = reads_before(space, rows.row(best[0])[0], lead);
      if (is_lost || !comes_first(number, best[0])) continue;
      std::ranges::pop_heap(best, comes_first);
      best.pop_back();
    }
    best.push_back(number);
    std::ranges::push_heap(best, comes_first);
  }
  return best;
}

}  // namespace

void keep_first_rows(CertainRows& rows, std::size_t count) {
  constexpr std::size_t rows_worth_sharing = std::size_t{1} << 16U;
  if (count == 0) rows.words = {};
  for (std::size_t size = rows.size(); size > count; size = rows.size()) {
    const std::size_t shares = std::clamp<std::size_t>(size / rows_worth_sharing, 1, worker_count());
    std::vector<std::vector<std::size_t>> best(shares);
    parallel_each(shares, 1, [&](std::size_t share) {
      best[share] = first_among(rows, size * share / shares, size * (share + 1) / shares, count);
    });
    GrowingArray<AtomId> kept;
    for (const std::vector<std::size_t>& numbers : best) {
      for (const std::size_t number : numbers) kept.append(rows.row(number));
    }
    rows.words = std::move(kept);
  }
}

/// A radix sort from the last column to the first, whose digits are whole ranks.
void sort_by_ranks(CertainRows& rows, std::span<const AtomId> parts, const Column<std::uint32_t>& rank_of) {
  const std::size_t size = rows.size();
  const std::size_t width = rows.width;
  // Each share counts every rank, so there are no more than keep that small beside the rows.
  const std::size_t shares = std::clamp<std::size_t>(size / (parts.size() + 1), 1, worker_count());
  GrowingArray<AtomId> sorted;
  sorted.extend(size * width);
  std::vector<std::vector<std::uint32_t>> starts(shares);
  for (std::size_t column = width; column-- > 0; std::swap(rows.words, sorted)) {
    const auto for_each_row = [&](std::size_t share, const auto& visit) {
      const AtomId* end = rows.words.data() + size * (share + 1) / shares * width;
      for (const AtomId* row = rows.words.data() + size * share / shares * width; row != end; row += width)
        visit(row, starts[share][rank_of[index_of(row[column])] - 1]);
    };
    parallel_each(shares, 1, [&](std::size_t share) {
      starts[share].assign(parts.size(), 0);
      for_each_row(share, [](const AtomId* /*row*/, std::uint32_t& count) { ++count; });
    });
    for (std::uint32_t rank = 0, next = 0; rank < parts.size(); ++rank) {
      for (std::vector<std::uint32_t>& own : starts) next += std::exchange(own[rank], next);
    }
    parallel_each(shares, 1, [&](std::size_t share) {
      for_each_row(share, [&](const AtomId* row, std::uint32_t& next) {
        AtomId* copy = sorted.data() + next++ * width;
        for (std::size_t word = 0; word < width; ++word) copy[word] = row[word];
      });
    });
  }
}

}  // namespace credence
