// Adds, pools and removes statements.
#include "store/ledger.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/parallel.hpp"
#include "store/blocks.hpp"

namespace credence {
namespace {

/// How far `add` looks for a repeat. Reading drops those that it misses, so a long list costs it nothing.
constexpr int repeat_window = 8;
/// Evidence fades no further, so that it stays known and the square of its count stays above 0.
constexpr double most_halvings = 400;

void lower_to(std::atomic<std::uint32_t>& bound, std::uint32_t value) {
  std::uint32_t seen = bound.load(std::memory_order_relaxed);
  while (value < seen && !bound.compare_exchange_weak(seen, value)) {
  }
}

void raise_to(std::atomic<std::uint32_t>& bound, std::uint32_t value) {
  std::uint32_t seen = bound.load(std::memory_order_relaxed);
  while (value > seen && !bound.compare_exchange_weak(seen, value)) {
  }
}

bool say_the_same(const Ledger::Entry& left, const Ledger::Entry& right) {
  return left.statement.value == right.statement.value && left.statement.cause == right.statement.cause &&
         left.statement.time == right.statement.time &&
         std::equal(left.histogram.begin(), left.histogram.end(), right.histogram.begin(),
                    right.histogram.end());
}

/// Identical statements of one witness count once.
std::pair<std::uint64_t, std::string_view> witness_of(const Source& source) {
  return {source.id, source.id == 0 ? source.name : std::string_view()};
}

std::uint64_t version_hash(const Source& source) {
  const std::uint64_t hash = mix_hash(source.id, source.carrier_place);
  return source.original ? mix_hash(mix_hash(hash, source.original->digest), source.original->place) : hash;
}

}  // namespace

SourceId Ledger::add_source(const Source& source) {
  const std::lock_guard guard(mutex_);
  const std::uint64_t version = version_hash(source);
  const auto next = by_name_.lower_bound({source.name, source.carrier, version});
  if (next != by_name_.end() && next->first == std::tie(source.name, source.carrier, version))
    return next->second;
  const auto id = static_cast<SourceId>(source_states_.size());
  SourceState& fresh = source_states_.emplace_back();
  fresh.source = source;
  state_of_.reach(index_of(id)) = &fresh;
  by_name_.insert(next, {{fresh.source.name, fresh.source.carrier, version}, id});
  by_carrier_.emplace(fresh.source.carrier, id);
  return id;
}

std::vector<SourceId> Ledger::sources() const {
  const std::lock_guard guard(mutex_);
  std::vector<SourceId> ids;
  for (const auto& [key, id] : by_name_) {
    if (holds_statements(id)) ids.push_back(id);
  }
  return ids;
}

std::vector<SourceId> Ledger::sources_named_or_carried_by(std::string_view name) const {
  const std::lock_guard guard(mutex_);
  std::vector<SourceId> ids;
  for (auto at = by_name_.lower_bound({name, {}, 0}); at != by_name_.end() && std::get<0>(at->first) == name;
       ++at) {
    if (std::get<1>(at->first) != name) ids.push_back(at->second);
  }
  for (auto [at, end] = by_carrier_.equal_range(name); at != end; ++at) ids.push_back(at->second);
  std::erase_if(ids, [&](SourceId id) { return !holds_statements(id); });
  std::sort(ids.begin(), ids.end());
  return ids;
}

Ledger::Entry Ledger::entry(std::uint32_t cell) const {
  const Cell& found = cells_[cell];
  const auto* histogram = histograms_.find(cell);
  const std::uint32_t* cause = causes_.find(cell);
  const Time* time = times_.find(cell);
  return {{found.value, found.source, found.line.load(std::memory_order_relaxed),
           cause != nullptr ? *cause : 0, time != nullptr ? *time : Time::none},
          histogram != nullptr ? *histogram : std::span<const float>()};
}

std::uint32_t Ledger::write_cell(const Statement& statement, layout::Block& block, bool follows) {
  const bool extends_run =
      block.next != block.end && (follows || cells_[block.next - 1].is_of(statement.source));
  const std::uint32_t index = take_position(block, cell_limit_, cells_);
  if (!extends_run) [[unlikely]] {
    SourceState& owner = state(statement.source);
    const std::lock_guard guard(owner.lock);
    owner.runs.push_back(index);
  }
  Cell& cell = cells_[index];
  cell.value = statement.value;
  cell.source.store(statement.source, std::memory_order_relaxed);
  cell.line.store(statement.line, std::memory_order_relaxed);
  if (statement.cause != 0) {
    causes_.reach(index) = statement.cause;
    note_cause(statement);
  }
  if (statement.time != Time::none) {
    times_.reach(index) = statement.time;
    if (!has_times_.load(std::memory_order_relaxed)) has_times_ = true;
  }
  return index;
}

void Ledger::note_cause(const Statement& statement) {
  raise_to(state(statement.source).last_cause, statement.cause);
}

bool Ledger::start_list(AtomId atom, List& list, std::uint32_t cell) {
  std::uint32_t first = 0;
  if (!list.compare_exchange_strong(first, cell, std::memory_order_acq_rel)) return false;
  cells_[cell].atom.store(atom, std::memory_order_release);
  return true;
}

bool Ledger::add(AtomId atom, List& list, const Entry& entry, layout::Block& block) {
  const Statement& statement = entry.statement;
  std::uint32_t first = list.load(std::memory_order_acquire);
  bool repeat = false;
  std::uint32_t at = first;
  for (int step = 0; at != 0 && step < repeat_window; ++step, at = cells_[at].next.load()) {
    if (!say_the_same(this->entry(at), entry)) continue;
    if (cells_[at].source == statement.source) {
      lower_to(cells_[at].line, statement.line);
      return false;
    }
    // The same statement by another carrier is kept, so that it outlasts the retraction of either.
    repeat = repeat || witness_of(source(cells_[at].source)) == witness_of(source(statement.source));
  }

  const std::uint32_t index = write_cell(statement, block);
  if (!entry.histogram.empty()) {
    const std::span<float> bins = bins_.allocate(entry.histogram.size());
    std::copy(entry.histogram.begin(), entry.histogram.end(), bins.begin());
    histograms_.reach(index) = bins;
    has_histograms_ = true;
  }
  Cell& cell = cells_[index];
  cell.atom.store(atom, std::memory_order_release);
  do {
    cell.next.store(first, std::memory_order_relaxed);
  } while (!list.compare_exchange_weak(first, index, std::memory_order_acq_rel));
  return !repeat;
}

bool Ledger::remove(List& list, const std::function<bool(SourceId)>& is_retracted) {
  bool evidence_left = false;
  // A removed cell keeps its link and is never reused, so a reader that stands on it walks on.
  for (List* link = &list; link->load() != 0;) {
    Cell& cell = cells_[link->load()];
    if (is_retracted(cell.source)) {
      cell.atom.store(AtomId::none, std::memory_order_release);
      link->store(cell.next.load(), std::memory_order_release);
    } else {
      evidence_left = evidence_left || cell.value.known();
      link = &cell.next;
    }
  }
  ++removals_;
  return evidence_left;
}

void Ledger::close(SourceId source) {
  const std::lock_guard guard(state(source).lock);
  state(source).runs = std::vector<std::uint32_t>();
  state(source).last_cause = 0;
}

std::vector<std::uint32_t> Ledger::run_bounds(SourceId source) const {
  std::unique_lock guard(state(source).lock);
  std::vector<std::uint32_t> bounds = state(source).runs;
  guard.unlock();
  std::sort(bounds.begin(), bounds.end());
  bounds.push_back(cell_limit_);
  return bounds;
}

template <class Visit>
void Ledger::visit_run(SourceId source, std::uint32_t start, std::uint32_t end, const Visit& visit) const {
  for (std::uint32_t at = start; at < end && cells_[at].source == source; ++at) {
    if (cells_[at].is_of(source)) visit(at);
  }
}

std::size_t Ledger::count(SourceId source) const {
  const std::vector<std::uint32_t> bounds = run_bounds(source);
  std::atomic<std::size_t> total = 0;
  parallel_ranges(bounds.size() - 1, 256, [&](std::size_t begin, std::size_t end) {
    std::size_t found = 0;
    for (std::size_t run = begin; run < end; ++run)
      visit_run(source, bounds[run], bounds[run + 1], [&](std::uint32_t /*cell*/) { ++found; });
    total += found;
  });
  return total;
}

bool Ledger::holds_statements(SourceId source) const {
  const std::lock_guard guard(state(source).lock);
  const std::vector<std::uint32_t>& runs = state(source).runs;
  return std::any_of(runs.rbegin(), runs.rend(), [&](std::uint32_t at) {
    // It may run on into the next run, but no further than a block.
    const std::uint32_t end = std::min(at + largest_block, cell_limit_.load());
    while (at < end && cells_[at].source == source && !cells_[at].is_of(source)) ++at;
    return at < end && cells_[at].is_of(source);
  });
}

Ledger::Entries Ledger::entries(const List& list) const {
  Entries found;
  for (std::uint32_t at = list.load(std::memory_order_acquire); at != 0; at = cells_[at].next.load())
    found.push_back(entry(at));
  return found;
}

Ledger::Entries Ledger::distinct(const List& list) const {
  Entries entries = this->entries(list);
  if (entries.size() < 2) return entries;
  if (has_times_.load(std::memory_order_relaxed)) drop_undated_copies(entries);
  const auto content = [&](const Entry& item) {
    const Statement& statement = item.statement;
    return std::tuple(witness_of(source(statement.source)), statement.cause, statement.time,
                      statement.value.strength, statement.value.count);
  };
  // Of equal statements, the first-hand one comes first and is kept.
  const auto place = [&](const Entry& item) {
    const Source& from = source(item.statement.source);
    return std::tuple(from.carrier != from.name, std::string_view(from.carrier), item.statement.line);
  };
  std::sort(entries.begin(), entries.end(), [&](const Entry& left, const Entry& right) {
    if (const auto order = content(left) <=> content(right); std::is_neq(order)) return std::is_lt(order);
    if (say_the_same(left, right)) return place(left) < place(right);
    return std::lexicographical_compare(left.histogram.begin(), left.histogram.end(), right.histogram.begin(),
                                        right.histogram.end());
  });
  const auto same = [&](const Entry& left, const Entry& right) {
    return say_the_same(left, right) && content(left) == content(right);
  };
  entries.erase(std::unique(entries.begin(), entries.end(), same), entries.end());
  const auto by_name = [&](const Entry& left, const Entry& right) {
    return source(left.statement.source).name < source(right.statement.source).name;
  };
  if (!std::is_sorted(entries.begin(), entries.end(), by_name))
    std::stable_sort(entries.begin(), entries.end(), by_name);
  return entries;
}

/// A base may hold a file as it was read without its times, and the two readings are one witness.
void Ledger::drop_undated_copies(Entries& entries) const {
  std::set<SourceId> dated;
  std::set<std::uint64_t> files;
  for (const auto& [statement, histogram] : entries) {
    if (statement.time == Time::none || !dated.insert(statement.source).second) continue;
    if (const auto& file = source(statement.source).original; file && file->digest != 0)
      files.insert(file->digest);
  }
  const auto is_copy = [&](const Entry& item) {
    const auto& file = source(item.statement.source).original;
    return file && files.contains(file->digest) && !dated.contains(item.statement.source);
  };
  entries.erase(std::remove_if(entries.begin(), entries.end(), is_copy), entries.end());
}

Ledger::Entries Ledger::current(const List& list) const {
  Entries entries = distinct(list);
  const Time now = aged_to_.load(std::memory_order_relaxed);
  if (now == Time::none) return entries;
  const auto is_later = [&](const Entry& item) { return item.statement.time > now; };
  entries.erase(std::remove_if(entries.begin(), entries.end(), is_later), entries.end());
  for (auto& [statement, histogram] : entries) {
    if (statement.time == Time::none) continue;
    const auto age =
        static_cast<double>(static_cast<std::int64_t>(now) - static_cast<std::int64_t>(statement.time));
    statement.value.count *= std::exp2(-std::min(age / half_life_.load(), most_halvings));
  }
  return entries;
}

std::vector<AtomId> Ledger::age(const std::optional<Ageing>& ageing) {
  std::vector<AtomId> atoms;
  Time latest = Time::none;
  for (std::uint32_t cell = 1, limit = has_times_ ? cell_limit_.load() : 0; cell < limit; ++cell) {
    const Time* time = times_.find(cell);
    if (time == nullptr || *time == Time::none || cells_[cell].atom == AtomId::none) continue;
    atoms.push_back(cells_[cell].atom);
    latest = std::max(latest, *time);
  }
  half_life_ = ageing ? ageing->half_life : 0;
  aged_to_ = !ageing || atoms.empty() ? Time::none : ageing->at != Time::none ? ageing->at : latest;
  if (!atoms.empty()) ++removals_;
  return atoms;
}

TruthValue Ledger::pooled(const List& list) const {
  const std::uint32_t first = list.load(std::memory_order_acquire);
  if (first == 0) return {};
  if (cells_[first].next.load() == 0 && aged_to_.load(std::memory_order_relaxed) == Time::none)
    return cells_[first].value;

  std::vector<TruthValue> values;
  std::vector<double> causes;
  for (const Entry& item : current(list)) {
    if (item.statement.cause != 0) {
      causes.push_back(item.statement.value.strength);
    } else {
      values.push_back(item.statement.value);
    }
  }
  // In the order of the values, so that not even rounding depends on what the sources are called.
  std::sort(values.begin(), values.end(), [](TruthValue left, TruthValue right) {
    return std::tie(left.count, left.strength) < std::tie(right.count, right.strength);
  });
  TruthValue uncertain;
  TruthValue certainties;  // counts each as one observation, to give their plain mean
  for (const TruthValue value : values) {
    if (value.count == certain) {
      certainties = revise(certainties, {value.strength, 1});
    } else {
      uncertain = revise(uncertain, value);
    }
  }
  const TruthValue revised = certainties.known() ? TruthValue{certainties.strength, certain} : uncertain;
  if (causes.empty()) return revised;

  std::ranges::sort(causes);
  double noisy_or = 0;
  for (const double cause : causes) noisy_or = cause + noisy_or * (1 - cause);
  if (!revised.known()) return {noisy_or, certain};
  return {std::max(revised.strength, noisy_or), revised.count};
}

void Ledger::visit(SourceId source, const AtomSpace::StatementVisitor& visitor) const {
  const std::vector<std::uint32_t> bounds = run_bounds(source);
  for (std::size_t run = 0; run + 1 < bounds.size(); ++run) {
    visit_run(source, bounds[run], bounds[run + 1], [&](std::uint32_t cell) {
      const Entry found = entry(cell);
      if (const AtomId atom = cells_[cell].atom; atom != AtomId::none)
        visitor(atom, found.statement, found.histogram);
    });
  }
}

}  // namespace credence
