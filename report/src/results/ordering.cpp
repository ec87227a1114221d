// Sorts rows with ranks that stand in for most comparisons of their atoms.
#include "credence/report/ordering.hpp"

#include <algorithm>
#include <utility>

#include "credence/atomspace/content_order.hpp"
#include "credence/atomspace/parallel.hpp"

namespace credence {
namespace {

constexpr std::size_t rows_worth_ranking = 1024;

std::span<const AtomId> ranked_children(const AtomSpace& space, const AnswerRow& row) {
  const auto children = space.children(row.atom);
  return children.first(std::min(children.size(), row.child_ranks.size()));
}

/// Many rows share few children, so those are sorted once. Ranks count from 1.
std::vector<AtomId> rank_children(const AtomSpace& space, std::vector<AnswerRow>& rows) {
  Column<std::uint32_t> rank_of(Fill::Sparse);
  std::vector<AtomId> children;
  for (const AnswerRow& row : rows) {
    for (const AtomId child : ranked_children(space, row)) {
      if (std::exchange(rank_of.reach(index_of(child)), 1) == 0) children.push_back(child);
    }
  }
  parallel_sort(children, [&](AtomId first, AtomId second) { return reads_before(space, first, second); });
  for (std::uint32_t rank = 0; const AtomId child : children) rank_of[index_of(child)] = ++rank;

  parallel_each(rows.size(), rows_per_task, [&](std::size_t index) {
    AnswerRow& row = rows[index];
    row.type = space.type(row.atom);
    row.is_pair = space.children(row.atom).size() == 2 && row.type >= Type::Member && row.type < Type::And &&
                  !space.is_unordered(row.type) && space.height(row.atom) == 1;
    std::ranges::transform(ranked_children(space, row), row.child_ranks.begin(),
                           [&](AtomId child) { return rank_of[index_of(child)]; });
  });
  return children;
}

}  // namespace

void sort_rows(const AtomSpace& space, AnswerGroup& group, std::size_t limit) {
  std::vector<AnswerRow>& rows = group.rows;
  if (rows.size() >= rows_worth_ranking) group.shared_children = rank_children(space, rows);
  parallel_sort(rows, [&](const AnswerRow& first, const AnswerRow& second) {
    if (first.value.strength != second.value.strength) return first.value.strength > second.value.strength;
    if (first.value.count != second.value.count) return first.value.count > second.value.count;
    if (first.type == second.type) {
      const auto key = [](const AnswerRow& row) {
        return std::uint64_t{row.child_ranks[0]} << 32U | row.child_ranks[1];
      };
      if (key(first) != key(second)) return key(first) < key(second);
    }
    return reads_before(space, first.atom, second.atom);
  });
  rows.resize(std::min(rows.size(), limit));
  if (group.shared_children.size() > rows.size()) group.shared_children = {};
}

}  // namespace credence
