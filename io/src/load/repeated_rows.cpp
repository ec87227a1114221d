// Sorts the rows whose atom recurs, and pools each run of one atom and source.
#include "load/repeated_rows.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <vector>

#include "credence/atomspace/limits.hpp"
#include "credence/atomspace/parallel.hpp"

namespace credence {
namespace {

struct ObservedRow {
  AtomId atom;
  SourceId source;
  Time time;
  TruthValue value;
  const Histogram* bins;
  std::uint64_t other_cells;
  Batch::Claim* claim;

  /// Rows are pooled within a group. Certain ones have their own, since they outweigh any others, and so has
  /// each time, since the rows of one may be aged or left out without the others.
  [[nodiscard]] auto group() const { return std::tuple(atom, source, time, value.count == certain); }
  [[nodiscard]] auto outcome() const { return std::tie(value.strength, *bins); }
  [[nodiscard]] auto statement() const { return std::tie(value.strength, *bins, value.count); }
  [[nodiscard]] auto cells() const { return std::tie(value.strength, *bins, value.count, other_cells); }
};

using ObservedRows = std::span<const ObservedRow>;

/// Calls `visit` with each run of rows that have the same key.
template <class Key, class Visit>
void for_each_run(ObservedRows rows, Key (ObservedRow::*key)() const, const Visit& visit) {
  while (!rows.empty()) {
    std::size_t size = 1;
    while (size < rows.size() && (rows[size].*key)() == (rows.front().*key)()) ++size;
    visit(rows.first(size));
    rows = rows.subspan(size);
  }
}

/// It may give a few rows whose atom does not recur. Most tables have none that does, and need no sorting.
std::vector<ObservedRow> rows_of_recurring_atoms(std::span<const InternedRows> table) {
  std::size_t total = 0;
  for (const InternedRows& part : table) total += part.batch.claims().size();
  // A row makes at most four atoms, so those of a new table all have slots of their own.
  const std::size_t mask = std::bit_ceil(4 * total) - 1;
  std::vector<std::uint8_t> times(mask + 1);  // up to 2
  bool any = false;
  for (const InternedRows& part : table) {
    for (const Batch::Claim& claim : part.batch.claims()) {
      std::uint8_t& seen = times[index_of(part.atoms[index_of(claim.atom)]) & mask];
      any = any || seen != 0;
      seen = seen == 0 ? 1 : 2;
    }
  }
  std::vector<ObservedRow> rows;
  if (!any) return rows;
  for (const InternedRows& part : table) {
    for (std::size_t row = 0; row < part.batch.claims().size(); ++row) {
      Batch::Claim& claim = part.batch.claims()[row];
      const AtomId atom = part.atoms[index_of(claim.atom)];
      if (times[index_of(atom) & mask] < 2 || !claim.is_statement() || !claim.value.known() ||
          claim.cause != 0)
        continue;
      rows.push_back({atom, part.sources[claim.citation], claim.time, claim.value,
                      &part.batch.histogram_of(claim), part.batch.row_digests()[row], &claim});
    }
  }
  return rows;
}

/// Whether counting equal statements once is right already: they are exact repeats, each as often as the
/// others.
bool is_weighed_evenly(ObservedRows group) {
  std::size_t times = 0;
  bool even = true;
  for_each_run(group, &ObservedRow::statement, [&](ObservedRows equal) {
    if (times == 0) times = equal.size();
    even = even && equal.size() == times && equal.front().other_cells == equal.back().other_cells;
  });
  return even;
}

double total_count(ObservedRows rows) {
  double total = 0;
  for (const ObservedRow& row : rows) total += row.value.count;
  return total;
}

/// The distinct rows give the count. Each outcome takes a share of it by all its rows, repeats included.
void pool_uncertain_rows(ObservedRows group) {
  double evidence = 0;
  for_each_run(group, &ObservedRow::cells, [&](ObservedRows same) { evidence += same.front().value.count; });
  const double total = total_count(group);
  for_each_run(group, &ObservedRow::outcome, [&](ObservedRows alike) {
    const double count = std::min(total_count(alike) * (evidence / total), limits::count);
    for (const ObservedRow& row : alike) row.claim->value.count = count;
  });
}

/// Certain rows have no count to hold their weight, so they become one statement of their mean.
void pool_certain_rows(ObservedRows group) {
  if (group.front().value.strength == group.back().value.strength) return;
  double total = 0;
  for (const ObservedRow& row : group) total += row.value.strength;
  for (const ObservedRow& row : group) {
    row.claim->value.strength = total / static_cast<double>(group.size());
    row.claim->histogram = 0;
  }
}

}  // namespace

void pool_repeated_rows(std::span<const InternedRows> table) {
  std::vector<ObservedRow> rows = rows_of_recurring_atoms(table);
  parallel_sort(rows, [](const ObservedRow& left, const ObservedRow& right) {
    return left.group() != right.group() ? left.group() < right.group() : left.cells() < right.cells();
  });
  for_each_run(rows, &ObservedRow::group, [](ObservedRows group) {
    if (is_weighed_evenly(group)) return;
    group.front().value.count == certain ? pool_certain_rows(group) : pool_uncertain_rows(group);
  });
}

}  // namespace credence
