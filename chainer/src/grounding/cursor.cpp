// The loops of a cursor.
#include "grounding/cursor.hpp"

#include <algorithm>

#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/parallel.hpp"
#include "program/positions.hpp"

namespace credence::grounding {
namespace {

using Kind = Operation::Kind;

constexpr std::size_t steps_per_poll = std::size_t{1} << 16U;
/// A shorter loop leaves any sharing to the loops within it.
constexpr std::uint32_t rows_worth_sharing_out = 16;
/// How far ahead a loop fetches the group that the next loop will read. It fetches twice as far to find it.
constexpr std::uint32_t groups_ahead = 6;

/// The number of entries of rows before `row`.
std::uint32_t entries_before(Index::Entries entries, std::size_t stride, std::uint32_t row) {
  std::uint32_t low = 0;
  for (std::uint32_t high = entries.count; low < high;) {
    const std::uint32_t middle = (low + high) / 2;
    index_of(entries.first[middle * stride]) < row ? low = middle + 1 : high = middle;
  }
  return low;
}

/// The next loop, if one word of each row is its key, and where that word lies.
std::pair<const Index*, std::uint32_t> next_look_up(const Operation& operation) {
  const Operation* next = operation.next;
  while (next != nullptr && next->kind < Kind::Rows) next = next->next;
  if (next == nullptr || next->kind != Kind::Group || next->key.size() != 1) return {};
  for (const auto& [offset, variable] : operation.binds) {
    if (variable == next->key_registers[0]) return {next->index, offset};
  }
  return {};
}

}  // namespace

Cursor::Cursor(const FlatRule& rule, Store& store, Adding adding)
    : rule_(rule),
      store_(store),
      adding_(adding),
      width_(rule.outputs.size() + (rule.instance ? 2 : 0) + rule.chances.size() +
             (adding == Adding::OneByOne ? 1 : 0)),
      registers_(rule.initial),
      next_poll_(steps_per_poll),
      may_share_(worker_count() > 1) {
  for (const Step& step : rule.steps) key_.resize(std::max(key_.size(), step.arguments.size()));
}

[[gnu::always_inline]] inline const Word* Cursor::key_of(const Operation& operation) {
  Word* value = key_.data();
  for (const logic::VariableId variable : operation.key_registers) *value++ = registers_[variable];
  return key_.data();
}

[[gnu::always_inline]] inline bool Cursor::passes(const Operation& operation) {
  if (operation.kind == Kind::Differ)
    return registers_[operation.key_registers[0]] != registers_[operation.key_registers[1]];
  const std::uint32_t number = operation.set->find(key_of(operation));
  const bool is_there = number < operation.range.end;
  if (operation.binds.empty()) return is_there == (operation.kind == Kind::Present);
  const auto [offset, event] = operation.binds[0];
  registers_[event] = is_there ? operation.step->table->row(number)[offset] : never_event;
  return is_there || operation.kind == Kind::Missing;
}

[[gnu::always_inline]] inline void Cursor::emit() {
  if (out_ == out_end_) [[unlikely]]
    make_room();
  Word* word = out_;
  out_ += width_;
  const Word* const registers = registers_.data();
  for (const logic::VariableId variable : rule_.outputs) *word++ = registers[variable];
  if (adding_ == Adding::OneByOne) emit_derivation(word);
}

void Cursor::emit_derivation(Word* word) {
  if (rule_.instance) {
    std::uint64_t key = rule_.instance->second;
    for (const logic::Term& term : rule_.instance->first)
      key = mix_hash(key, store_.values().space().hash(store_.values().build(term, registers_)));
    *word++ = static_cast<Word>(key >> 32U);
    *word++ = static_cast<Word>(key);
  }
  for (const logic::Term& term : rule_.chances) *word++ = registers_[term.id];
  *word = Word{no_row};
}

[[gnu::always_inline]] inline void Cursor::proceed(const Operation* operation) {
  for (; operation != nullptr && operation->kind < Kind::Rows; operation = operation->next) {
    if (!passes(*operation)) return;
  }
  operation != nullptr ? enter(*operation) : emit();
}

[[gnu::always_inline]] inline void Cursor::count_steps(std::size_t steps) {
  if ((steps_ += steps) >= next_poll_) [[unlikely]]
    poll();
}

void Cursor::poll() {
  next_poll_ = steps_ + steps_per_poll;
  if (is_helper_) {
    make_room();
    is_stopped_ = is_stopped_ || store_.control().should_stop();
  } else {
    store_.poll();
    flush();
  }
}

void Cursor::run(const Operation* first) try {
  proceed(first);
  flush();
} catch (const Error& error) {
  throw Error(error.kind(), error.message(), position_of(store_.values().space(), rule_.statement));
}

[[gnu::always_inline]] inline Cursor::Source Cursor::source_of(const Operation& operation) {
  const Range range = operation.range;
  if (operation.kind == Kind::Rows) return {&operation, nullptr, range.begin, range.size()};
  const Index::Entries entries = operation.index->find(key_of(operation));
  if (operation.is_whole) return {&operation, entries.first, 0, entries.count};
  const std::size_t stride = operation.index->stride();
  const std::uint32_t skipped = range.begin > 0 ? entries_before(entries, stride, range.begin) : 0;
  return {&operation, entries.first + skipped * stride, 0,
          entries_before(entries, stride, range.end) - skipped};
}

void Cursor::enter(const Operation& operation) {
  if (operation.kind == Kind::Other) return test(operation);
  Source source = source_of(operation);
  for (const Operation* rival : operation.rivals) {
    if (source.count <= 1) break;
    if (const Source other = source_of(*rival); other.count < source.count) source = other;
  }
  if (source.count == 0) return;
  source.count >= rows_worth_sharing_out&& may_share_ ? scan_with_help(source)
                                                      : scan(source, {0, source.count});
}

void Cursor::scan(const Source& source, Range rows) {
  const Operation& operation = *source.operation;
  const Table& table = *operation.step->table;
  const std::size_t stride = source.entries != nullptr ? operation.index->stride() : 0;
  // A table may move as it grows, so each row is found anew.
  const auto row_at = [&](std::uint32_t item) {
    return source.entries != nullptr ? source.entries + item * stride : table.row(source.first_row + item);
  };
  const auto [next_index, key_offset] =
      rows.size() > 2 * groups_ahead ? next_look_up(operation) : std::pair<const Index*, std::uint32_t>();
  Word* const registers = registers_.data();
  for (std::uint32_t item = rows.begin; item < rows.end && !is_stopped_; ++item) {
    if (next_index != nullptr && item + 2 * groups_ahead < rows.end) {
      next_index->prefetch(row_at(item + 2 * groups_ahead)[key_offset]);
      __builtin_prefetch(next_index->find(row_at(item + groups_ahead) + key_offset).first);
    }
    const Word* row = row_at(item);
    for (const auto& [offset, variable] : operation.binds) registers[variable] = row[offset];
    bool matches = true;
    for (const auto& [offset, variable] : operation.checks)
      matches = matches && registers[variable] == row[offset];
    if (matches) proceed(operation.next);
  }
  count_steps(rows.size());
}

[[gnu::noinline]] void Cursor::test(const Operation& operation) {
  // A call of the term matcher costs about as much as so many rows.
  constexpr std::size_t steps_per_match = 8;
  const Step& step = *operation.step;
  const logic::Values& values = store_.values();
  for (const logic::VariableId variable : operation.unbound) registers_[variable] = AtomId::none;
  bool found = false;
  const auto note = [&] { found = true; };
  const auto go_on = [&] {
    proceed(operation.next);
    count_steps(steps_per_match);
    return !is_stopped_;
  };
  const auto match = [&](const std::function<void()>& then) {
    const Word known = values.build(step.arguments[operation.known_side], registers_);
    // A list is flat, so putting a member before it copies it.
    if (step.arguments[operation.known_side].kind == logic::Term::Kind::Cons)
      built_words_ += values.space().children(known).size();
    values.match(step.arguments[1 - operation.known_side], known, registers_, then);
  };

  if (step.kind == Step::Kind::Absent) {
    const Index::Entries entries = operation.index->find(key_of(operation));
    for (const auto& [offset, event] : operation.binds)
      registers_[event] = entries.count > 0 ? entries.first[offset] : never_event;
    if (entries.count == 0 || step.event) go_on();
  } else if (step.kind == Step::Kind::Match) {
    match(std::cref(go_on));
  } else if (step.kind == Step::Kind::Mismatch) {
    match(std::cref(note));
    if (!found) go_on();
  } else if (step.kind == Step::Kind::Builtin) {
    step.builtin->run({values, step.arguments, registers_, std::cref(go_on)});
  } else {
    throw Error(Error::Kind::Input, step.refusal);
  }
  count_steps(steps_per_match);
}

}  // namespace credence::grounding
