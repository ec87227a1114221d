// Sorts rows with ranks that stand in for most comparisons of their atoms.
#include "credence/report/ordering.hpp"

#include <algorithm>
#include <utility>

#include "credence/atomspace/content_order.hpp"
#include "credence/atomspace/parallel.hpp"
#include "results/row_order.hpp"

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
    row.is_flat = is_spelled_plainly(space, row.type) && space.height(row.atom) == 1;
  }
  row.is_flat =
      row.is_flat && !members.empty() && members.size() <= open.size() && !space.has_variables(row.atom);
  std::ranges::copy(members.first(std::min(members.size(), open.size())), open.begin());
  return parts;
}

/// Many rows share few parts, so those are sorted once. Ranks count from 1.
void rank_parts(const AtomSpace& space, AnswerGroup& group) {
  std::vector<AnswerRow>& rows = group.rows;
  // Until the parts are sorted, a row holds their ids in place of their ranks.
  parallel_each(rows.size(), rows_per_task, [&](std::size_t index) {
    std::ranges::transform(leading_parts(space, rows[index]), rows[index].part_ranks.begin(),
                           [](AtomId part) { return static_cast<std::uint32_t>(part); });
  });
  Column<std::uint32_t>& rank_of = *(group.rank_of = std::make_unique<Column<std::uint32_t>>(Fill::Sparse));
  std::vector<AtomId>& parts = group.shared_parts;
  const auto add = [&](AtomId part) {
    if (part != AtomId::none && std::exchange(rank_of.reach(index_of(part)), 1) == 0) parts.push_back(part);
  };
  for (const AnswerRow& row : rows) {
    for (const std::uint32_t id : row.part_ranks) add(AtomId{id});
  }
  for (const RowBlock& block : group.blocks) {
    add(block.rows.signature.head);
    for (const logic::Term& argument : block.rows.arguments)
      add(argument.is_constant() ? argument.atom() : AtomId::none);
    std::ranges::for_each(block.rows.words, add);
  }
  parallel_sort(parts, [&](AtomId first, AtomId second) { return reads_before(space, first, second); });
  for (std::uint32_t rank = 0; const AtomId part : parts) rank_of[index_of(part)] = ++rank;

  parallel_each(rows.size(), rows_per_task, [&](std::size_t index) {
    for (std::uint32_t& id : rows[index].part_ranks) id = id == 0 ? 0 : rank_of[id];
  });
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

struct ComesFirst {
  const AtomSpace& space;
  const AnswerGroup& group;

  bool operator()(const AnswerRow& first, const AnswerRow& second) const {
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
  }
};

/// Gives some rows of a block their atoms, and lists them with the others.
void list_rows(AnswerGroup& group, const CertainRows& rows, std::size_t first, std::size_t count) {
  std::vector<AtomId> atoms(count);
  parallel_ranges(count, rows_per_task, [&](std::size_t begin, std::size_t end) {
    rows.add_atoms(first + begin, std::span(atoms).subspan(begin, end - begin));
  });
  for (std::size_t item = 0; item < count; ++item) {
    AnswerRow& row = group.rows.emplace_back(certain_row());
    row.atom = atoms[item];
    if (group.rank_of) {
      std::ranges::transform(leading_parts(*rows.space, row), row.part_ranks.begin(),
                             [&](AtomId part) { return group.rank_of->reach(index_of(part)); });
    }
    if (group.variables.empty()) continue;
    row.match = static_cast<std::uint32_t>(group.values.size() / group.variables.size());
    std::ranges::copy(rows.row(first + item), std::back_inserter(group.values));
  }
}

/// Finds the place of each sorted block among the sorted rows. Its two ends are listed to find it. If another
/// row then falls between them, all its rows are listed, and it is a block no more.
void place_blocks(const AtomSpace& space, AnswerGroup& group) {
  const ComesFirst comes_first{space, group};
  for (RowBlock& block : group.blocks) {
    list_rows(group, block.rows, 0, 1);
    list_rows(group, block.rows, block.rows.size() - 1, 1);
  }
  const auto place_of = [&](const CertainRows& rows, std::size_t number, std::size_t sorted) -> std::size_t {
    AnswerRow row = certain_row();
    rows.add_atoms(number, {&row.atom, 1});
    const auto is_before = [&](const AnswerRow& listed) {
      return listed.atom != row.atom && comes_first(listed, row);
    };
    return std::partition_point(group.rows.data(), group.rows.data() + sorted, is_before) - group.rows.data();
  };
  for (std::size_t sorted = 0; sorted != group.rows.size();) {
    parallel_sort(group.rows, comes_first);
    sorted = group.rows.size();
    for (RowBlock& block : group.blocks) {
      block.listed_before = place_of(block.rows, 0, sorted) + 1;
      if (place_of(block.rows, block.rows.size() - 1, sorted) == block.listed_before) continue;
      list_rows(group, block.rows, 1, block.rows.size() - 2);
      block.rows.words = {};
    }
    std::erase_if(group.blocks, [](const RowBlock& block) { return block.rows.words.empty(); });
  }
  std::ranges::sort(group.blocks, {}, &RowBlock::listed_before);
  for (std::size_t in_blocks = 0; RowBlock & block : group.blocks) {
    GrowingArray<AtomId>& words = block.rows.words;
    words.truncate(
        std::copy(words.begin() + block.rows.width, words.end() - block.rows.width, words.begin()) -
        words.begin());
    block.place = block.listed_before + std::exchange(in_blocks, in_blocks + block.rows.size());
  }
}

void cut_to_limit(AnswerGroup& group, std::size_t limit) {
  std::erase_if(group.blocks, [&](const RowBlock& block) { return block.place >= limit; });
  std::size_t listed = limit;
  for (RowBlock& block : group.blocks) {
    block.rows.words.truncate(std::min(block.rows.size(), limit - block.place) * block.rows.width);
    listed -= block.rows.size();
  }
  if (listed < group.rows.size()) group.rows = {group.rows.data(), group.rows.data() + listed};
}

}  // namespace

void sort_rows(const AtomSpace& space, AnswerGroup& group, std::size_t limit) {
  for (RowBlock& block : group.blocks) {
    if (limit < rows_worth_ranking) keep_first_rows(block.rows, limit);
    if (block.rows.size() >= rows_worth_ranking) continue;
    list_rows(group, block.rows, 0, block.rows.size());
    block.rows.words = {};
  }
  std::erase_if(group.blocks, [](const RowBlock& block) { return block.rows.words.empty(); });

  std::vector<AnswerRow>& rows = group.rows;
  const ComesFirst comes_first{space, group};
  if (!group.blocks.empty()) {
    rank_parts(space, group);
    for (RowBlock& block : group.blocks) sort_by_ranks(block.rows, group.shared_parts, *group.rank_of);
    place_blocks(space, group);
  } else if (limit < std::min(rows.size(), rows_worth_ranking)) {
    std::ranges::partial_sort(rows, rows.begin() + static_cast<std::ptrdiff_t>(limit), comes_first);
  } else {
    if (rows.size() >= rows_worth_ranking) rank_parts(space, group);
    parallel_sort(rows, comes_first);
  }
  cut_to_limit(group, limit);
  if (group.blocks.empty()) {
    group.rank_of.reset();
    if (group.shared_parts.size() > rows.size()) group.shared_parts = {};
  }
  put_values_in_row_order(group);
}

}  // namespace credence
