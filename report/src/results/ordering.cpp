// Sorts rows with ranks that stand in for most comparisons of their atoms.
#include "credence/report/ordering.hpp"

#include <algorithm>
#include <utility>

#include "credence/atomspace/content_order.hpp"
#include "credence/atomspace/parallel.hpp"

namespace credence {
namespace {

constexpr std::size_t rows_worth_ranking = 1024;

/// The first children of a link, but for a fact its predicate and first arguments: every fact has a List of
/// its own, which would be no cheaper to rank than the fact. Notes the row's shape too.
std::array<AtomId, 3> leading_parts(const AtomSpace& space, AnswerRow& row) {
  std::array<AtomId, 3> parts{};
  std::span<AtomId> open = parts;
  std::span<const AtomId> members = space.children(row.atom);
  row.type = space.type(row.atom);
  if (row.type == Type::Evaluation) {
    parts[0] = members[0];
    open = open.subspan(1);
    row.is_flat = space.height(row.atom) == 2 && space.is_node(members[0]);
    members = space.children(members[1]);
  } else {
    row.is_flat = row.type >= Type::Member && row.type < Type::And && !space.is_unordered(row.type) &&
                  space.height(row.atom) == 1;
  }
  row.is_flat =
      row.is_flat && !members.empty() && members.size() <= open.size() && !space.has_variables(row.atom);
  std::ranges::copy(members.first(std::min(members.size(), open.size())), open.begin());
  return parts;
}

/// Many rows share few parts, so those are sorted once. Ranks count from 1.
std::vector<AtomId> rank_parts(const AtomSpace& space, std::vector<AnswerRow>& rows) {
  // Until the parts are sorted, a row holds their ids in place of their ranks.
  parallel_each(rows.size(), rows_per_task, [&](std::size_t index) {
    std::ranges::transform(leading_parts(space, rows[index]), rows[index].part_ranks.begin(),
                           [](AtomId part) { return static_cast<std::uint32_t>(part); });
  });
  Column<std::uint32_t> rank_of(Fill::Sparse);
  std::vector<AtomId> parts;
  for (const AnswerRow& row : rows) {
    for (const std::uint32_t id : row.part_ranks) {
      if (id != 0 && std::exchange(rank_of.reach(id), 1) == 0) parts.push_back(AtomId{id});
    }
  }
  parallel_sort(parts, [&](AtomId first, AtomId second) { return reads_before(space, first, second); });
  for (std::uint32_t rank = 0; const AtomId part : parts) rank_of[index_of(part)] = ++rank;

  parallel_each(rows.size(), rows_per_task, [&](std::size_t index) {
    for (std::uint32_t& id : rows[index].part_ranks) id = id == 0 ? 0 : rank_of[id];
  });
  return parts;
}

/// The writers then read them in sequence.
void put_values_in_row_order(AnswerGroup& group) {
  const std::size_t width = group.variables.size();
  if (width == 0) return;
  std::vector<AtomId> values(group.rows.size() * width);
  parallel_each(group.rows.size(), rows_per_task, [&](std::size_t index) {
    AnswerRow& row = group.rows[index];
    std::ranges::copy(group.values_of(row), values.data() + index * width);
    row.match = static_cast<std::uint32_t>(index);
  });
  group.values = std::move(values);
}

}  // namespace

void sort_rows(const AtomSpace& space, AnswerGroup& group, std::size_t limit) {
  std::vector<AnswerRow>& rows = group.rows;
  const auto comes_first = [&](const AnswerRow& first, const AnswerRow& second) {
    if (first.value.strength != second.value.strength) return first.value.strength > second.value.strength;
    if (first.value.count != second.value.count) return first.value.count > second.value.count;
    if (first.type == second.type) {
      for (std::size_t part = 0; part < first.part_ranks.size(); ++part) {
        if (first.part_ranks[part] != second.part_ranks[part])
          return first.part_ranks[part] < second.part_ranks[part];
      }
    }
    if (first.atom != second.atom) return reads_before(space, first.atom, second.atom);
    return std::ranges::lexicographical_compare(
        group.values_of(first), group.values_of(second),
        [&](AtomId one, AtomId other) { return reads_before(space, one, other); });
  };
  if (limit < std::min(rows.size(), rows_worth_ranking)) {
    std::ranges::partial_sort(rows, rows.begin() + static_cast<std::ptrdiff_t>(limit), comes_first);
  } else {
    if (rows.size() >= rows_worth_ranking) group.shared_parts = rank_parts(space, rows);
    parallel_sort(rows, comes_first);
  }
  if (limit < rows.size()) rows = {rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(limit)};
  if (group.shared_parts.size() > rows.size()) group.shared_parts = {};
  put_values_in_row_order(group);
}

}  // namespace credence
