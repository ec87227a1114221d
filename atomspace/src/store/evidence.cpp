// The evidence side of AtomSpace: it keeps records, tiers and beliefs in step with the ledger.
#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <set>

#include "credence/atomspace/atom_space.hpp"
#include "store/parts.hpp"

namespace credence {
namespace {

using layout::Record;

/// Adds `weight` times `shape` to `bins`, spreading each of its bins evenly over those that it overlaps.
void add_rebinned(std::span<const float> shape, double weight, std::vector<double>& bins) {
  // Positions are in units of 1 / (shape.size() * bins.size()).
  for (std::size_t at = 0; at < shape.size() * bins.size();) {
    const std::size_t from = at / bins.size();
    const std::size_t to = at / shape.size();
    const std::size_t end = std::min((from + 1) * bins.size(), (to + 1) * shape.size());
    bins[to] += weight * shape[from] * static_cast<double>(end - at) / static_cast<double>(bins.size());
    at = end;
  }
}

}  // namespace

SourceId AtomSpace::source(std::string_view name) {
  const std::string text(name);
  return source(Source{text, text, text});
}

SourceId AtomSpace::source(const Source& source) { return parts_->ledger.add_source(source); }
const Source& AtomSpace::source_info(SourceId source) const { return parts_->ledger.source(source); }
std::vector<SourceId> AtomSpace::sources() const { return parts_->ledger.sources(); }

void AtomSpace::visit_statements(SourceId source, const StatementVisitor& visit) const {
  std::set<AtomId> predicates;
  visit_rows(AtomId::none, [&](AtomId predicate, const FactRun& run) {
    if (run.first.source == source) predicates.insert(predicate);
  });
  for (const AtomId predicate : predicates) intern_rows(predicate);
  parts_->ledger.visit(source, visit);
}

void AtomSpace::visit_statements(AtomId atom, const StatementVisitor& visit) const {
  for (const Ledger::Entry& entry : parts_->ledger.distinct(record(atom).first_statement)) {
    visit(atom, entry.statement, entry.histogram);
  }
}

std::size_t AtomSpace::count_statements(SourceId source) const {
  const std::scoped_lock lock(parts_->rows.mutex);
  std::size_t count = parts_->ledger.count(source);
  for (const auto& [predicate, runs] : parts_->rows.by_predicate) {
    for (const FactRun& run : runs) count += run.first.source == source ? run.size() : 0;
  }
  return count;
}

std::uint32_t AtomSpace::last_cause(SourceId source) const { return parts_->ledger.last_cause(source); }

std::vector<SourceId> AtomSpace::sources_of(AtomId atom) const {
  std::vector<SourceId> found;
  for (const Ledger::Entry& entry : parts_->ledger.entries(record(atom).first_statement))
    found.push_back(entry.statement.source);
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::vector<SourceId> AtomSpace::find_sources(std::string_view name) const {
  return parts_->ledger.sources_named_or_carried_by(name);
}

std::vector<AtomId> AtomSpace::retract(std::vector<SourceId> sources) {
  std::sort(sources.begin(), sources.end());
  const std::function<bool(SourceId)> is_retracted = [&](SourceId source) {
    return std::binary_search(sources.begin(), sources.end(), source);
  };
  std::vector<AtomId> atoms;
  for (const SourceId source : sources) {
    visit_statements(source,
                     [&](AtomId atom, const Statement& /*statement*/, std::span<const float> /*bins*/) {
                       atoms.push_back(atom);
                       remove_statements(atom, is_retracted);
                     });
    parts_->ledger.close(source);
  }
  demote(atoms);
  return atoms;
}

void AtomSpace::retract_atom(AtomId atom) {
  intern_rows_like(atom);
  remove_statements(atom, [](SourceId /*source*/) { return true; });
  demote({atom});
}

void AtomSpace::remove_statements(AtomId atom, const std::function<bool(SourceId)>& is_retracted) {
  Record& stated = record(atom);
  if (!parts_->ledger.remove(stated.first_statement, is_retracted)) {
    stated.flags.fetch_and(static_cast<std::uint8_t>(~Record::evidence));
  }
  clear_primary(atom);
}

void AtomSpace::add_statement(AtomId atom, const Statement& statement, std::span<const float> histogram) {
  Inserter(*this, Tier::Stated).add_statement(atom, statement, histogram);
}

void AtomSpace::Inserter::add_statement(AtomId atom, const Statement& statement,
                                        std::span<const float> histogram) {
  const TruthValue value = statement.value;
  check_value(value);
  const Ledger::Entry entry = value.known() ? Ledger::Entry{statement, histogram}
                                            : Ledger::Entry{{{}, statement.source, statement.line}, {}};
  Record& record = space_->record(atom);
  if (!record.has(Record::stated)) promote(atom);
  const bool is_new = space_->parts_->ledger.add(atom, record.first_statement, entry, writer_->statements);
  if (!value.known()) return;
  if (!record.has(Record::evidence)) record.flags.fetch_or(Record::evidence);
  if (is_new) note_evidence(atom, statement);
}

// Most are the first evidence for their atom. Their cells are written in one loop and put in the lists in
// another, since an atomic step would wait for the writes before it.
void AtomSpace::Inserter::add_statements(std::span<const AtomId> atoms,
                                         std::span<const Statement> statements) {
  Ledger& ledger = space_->parts_->ledger;
  struct First {
    Record* record;
    std::uint32_t cell;  ///< 0 where the statement is no such first evidence
  };
  boost::container::small_vector<First, 128> firsts(atoms.size(), boost::container::default_init);
  for (std::size_t at = 0; at < atoms.size(); ++at) {
    check_value(statements[at].value);
    Record& record = space_->record(atoms[at]);
    const bool first = statements[at].value.known() && record.has(Record::stated) &&
                       record.first_statement.load(std::memory_order_relaxed) == 0;
    const bool follows =
        at > 0 && firsts[at - 1].cell != 0 && statements[at - 1].source == statements[at].source;
    firsts[at] = {&record, first ? ledger.write_cell(statements[at], writer_->statements, follows) : 0};
  }
  for (std::size_t at = 0; at < atoms.size(); ++at) {
    const auto [record, cell] = firsts[at];
    if (cell != 0 && ledger.start_list(atoms[at], record->first_statement, cell)) {
      record->flags.fetch_or(Record::evidence);
      note_evidence(atoms[at], statements[at]);
    } else {
      add_statement(atoms[at], statements[at]);
    }
  }
}

void AtomSpace::Inserter::note_evidence(AtomId atom, const Statement& statement) {
  if (statement.cause != 0) {
    space_->clear_primary(atom);
  } else {
    space_->parts_->beliefs.revise_with(atom, statement.value);
  }
  writer_->statements_added.store(writer_->statements_added.load() + 1, std::memory_order_release);
}

TruthValue AtomSpace::evidence(AtomId atom) const {
  return parts_->ledger.pooled(record(atom).first_statement);
}

Histogram AtomSpace::evidence_histogram(AtomId atom) const {
  if (!parts_->ledger.has_histograms()) return {};
  const Ledger::Entries entries = parts_->ledger.current(record(atom).first_statement);
  // A mixture of the shapes would not have the mean that causes give.
  if (std::ranges::any_of(entries, [](const Ledger::Entry& entry) { return entry.statement.cause != 0; }))
    return {};
  const bool any_certain = evidence(atom).count == certain;
  const auto weight_of = [&](const Ledger::Entry& entry) {
    const double count = entry.statement.value.count;
    return any_certain ? static_cast<double>(count == certain) : count;
  };
  std::size_t size = 0;
  double total = 0;
  for (const Ledger::Entry& entry : entries) {
    if (weight_of(entry) > 0) size = std::max(size, entry.histogram.size());
    total += weight_of(entry);
  }
  if (size == 0) return {};

  // The mixture by count, which has the mean that revision gives.
  std::vector<double> mixture(size);
  Histogram beta(size);
  for (const Ledger::Entry& entry : entries) {
    if (weight_of(entry) == 0) continue;
    if (entry.histogram.empty()) fill_histogram(entry.statement.value, beta);
    add_rebinned(entry.histogram.empty() ? beta : entry.histogram, weight_of(entry) / total, mixture);
  }
  return {mixture.begin(), mixture.end()};
}

std::vector<Statement> AtomSpace::statements(AtomId atom) const {
  std::vector<Statement> found;
  for (const Ledger::Entry& entry : parts_->ledger.current(record(atom).first_statement)) {
    if (entry.statement.value.known()) found.push_back(entry.statement);
  }
  return found;
}

Position AtomSpace::position(const Statement& statement) const {
  return {.file = source_info(statement.source).file, .line = statement.line};
}

bool AtomSpace::age(const std::optional<Ageing>& ageing) {
  std::vector<AtomId> atoms = parts_->ledger.age(ageing);
  std::ranges::sort(atoms);
  atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());
  for (const AtomId atom : atoms) {
    if (evidence(atom).known()) {
      record(atom).flags.fetch_or(Record::evidence);
    } else {
      record(atom).flags.fetch_and(static_cast<std::uint8_t>(~Record::evidence));
    }
    clear_primary(atom);
  }
  return !atoms.empty();
}

std::uint64_t AtomSpace::evidence_version() const {
  std::uint64_t version = parts_->ledger.removals() + parts_->rows.version;
  for (const auto* writer = newest_writer_.load(std::memory_order_acquire); writer != nullptr;
       writer = writer->older) {
    version += writer->statements_added.load(std::memory_order_acquire);
  }
  return version;
}

}  // namespace credence
