// The members of AtomSpace that keep rows, and turn them into atoms.
#include "store/fact_rows.hpp"

#include <algorithm>

#include "credence/atomspace/parallel.hpp"
#include "store/parts.hpp"

namespace credence {
namespace {

void intern_run(AtomSpace& space, AtomId predicate, const FactRun& run) {
  constexpr std::size_t rows_per_task = 4096;
  parallel_ranges(run.size(), rows_per_task, [&](std::size_t begin, std::size_t end) {
    AtomSpace::Inserter inserter(space, Tier::Stated);
    std::vector<AtomId> atoms(end - begin);
    inserter.add_facts(predicate, run.cells.data() + begin * run.arity, run.arity, run.arity, atoms);
    std::vector<Statement> statements;
    for (std::size_t row = begin; row < end; ++row) statements.push_back(run.statement_of(row));
    inserter.add_statements(atoms, statements);
  });
}

}  // namespace

void AtomSpace::add_rows(AtomId predicate, FactRun run) {
  FactRows& rows = parts_->rows;
  const std::scoped_lock lock(rows.mutex);
  parts_->ledger.note_cause(run.statement_of(run.size() - 1));
  rows.version += run.size();
  rows.by_predicate[predicate].push_back(std::move(run));
  rows.holds.clear();
  rows.has_any = true;
}

void AtomSpace::visit_rows(AtomId predicate, const std::function<void(AtomId, const FactRun&)>& visit) const {
  FactRows& rows = parts_->rows;
  if (!rows.has_any) return;
  const std::scoped_lock lock(rows.mutex);
  const auto [first, last] = predicate != AtomId::none
                                 ? rows.by_predicate.equal_range(predicate)
                                 : std::pair(rows.by_predicate.begin(), rows.by_predicate.end());
  for (auto entry = first; entry != last; ++entry) {
    for (const FactRun& run : entry->second) visit(entry->first, run);
  }
}

bool AtomSpace::has_rows(AtomId predicate) const {
  FactRows& rows = parts_->rows;
  if (!rows.has_any || predicate == AtomId::none) return rows.has_any;
  const std::scoped_lock lock(rows.mutex);
  return rows.by_predicate.contains(predicate);
}

void AtomSpace::intern_rows(AtomId predicate) const {
  FactRows& rows = parts_->rows;
  if (!rows.has_any) return;
  const std::scoped_lock lock(rows.mutex);
  auto& self =
      const_cast<AtomSpace&>(*this);  // NOLINT(cppcoreguidelines-pro-type-const-cast): what it says stays
  auto [entry, last] = predicate != AtomId::none
                           ? rows.by_predicate.equal_range(predicate)
                           : std::pair(rows.by_predicate.begin(), rows.by_predicate.end());
  for (; entry != last; entry = rows.by_predicate.erase(entry)) {
    const std::vector<FactRun>& runs = entry->second;
    std::size_t total = 0;
    for (const FactRun& run : runs) total += run.size();
    self.reserve(size() + 2 * total);
    const std::uint64_t before = evidence_version();
    parallel_each(runs.size(), 1,
                  [&, head = entry->first](std::size_t run) { intern_run(self, head, runs[run]); });
    rows.version -= evidence_version() - before;
    rows.holds.clear();
  }
  rows.has_any = !rows.by_predicate.empty();
}

bool AtomSpace::is_in_rows(AtomId atom) const {
  FactRows& rows = parts_->rows;
  if (!rows.has_any || !is_node(atom)) return false;
  const std::scoped_lock lock(rows.mutex);
  if (rows.holds.empty()) {
    rows.holds.resize(id_limit());
    for (const auto& [predicate, runs] : rows.by_predicate) {
      for (const FactRun& run : runs) {
        for (const AtomId cell : run.cells) rows.holds[index_of(cell)] = true;
      }
    }
  }
  return index_of(atom) < rows.holds.size() && rows.holds[index_of(atom)];
}

}  // namespace credence
