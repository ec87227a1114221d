// The loops of a cursor.
#include "grounding/joins/cursor.hpp"

#include <algorithm>

#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/atomspace/prefetch.hpp"
#include "credence/rules/positions.hpp"

namespace credence::grounding {
namespace {

using Kind = Operation::Kind;

constexpr std::size_t steps_per_poll = std::size_t{1} << 16U;
/// A shorter loop fetches nothing ahead, and leaves any sharing to the loops within it.
constexpr std::uint32_t rows_of_a_long_loop = 16;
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

}  // namespace

Cursor::Cursor(const FlatRule& rule, Database& database, Adding adding)
    : rule_(rule),
      database_(database),
      adding_(adding),
      width_(rule.outputs.size() + (rule.instance ? 2 : 0) + rule.chances.size() +
             (adding == Adding::OneByOne ? 1 : 0)),
      registers_(rule.initial),
      next_poll_(steps_per_poll),
      may_share_(worker_count() > 1) {
  for (const Step& step : rule.steps) key_.resize(std::max(key_.size(), step.arguments.size()));
}

[[gnu::always_inline]] inline const Word* Cursor::key_of(const Operation& operation) {
  if (operation.key_registers.size() == 1) return &registers_[operation.key_registers[0]];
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
  has_one_ = wants_one_;
  const Word* const registers = registers_.data();
  const std::vector<logic::VariableId>& outputs = rule_.outputs;
  if (outputs.size() == 2) {
    *word++ = registers[outputs[0]];
    *word++ = registers[outputs[1]];
  } else {
    for (const logic::VariableId variable : outputs) *word++ = registers[variable];
  }
  if (adding_ == Adding::OneByOne) emit_derivation(word);
}

void Cursor::emit_derivation(Word* word) {
  if (rule_.instance) {
    std::uint64_t key = rule_.instance->second;
    for (const logic::Term& term : rule_.instance->first)
      key = mix_hash(key, database_.values().space().hash(database_.values().build(term, registers_)));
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
    is_stopped_ = is_stopped_ || database_.control().should_stop();
  } else {
    database_.poll();
    flush();
  }
}

void Cursor::run(const Operation* first) try {
  proceed(first);
  flush();
} catch (const Error& error) {
  throw Error(error.kind(), error.message(), position_of(database_.values().space(), rule_.statement));
}

[[gnu::always_inline]] inline Cursor::Source Cursor::source_of(const Operation& operation) {
  const Range range = operation.range;
  if (operation.kind == Kind::Rows) return {&operation, nullptr, range.begin, range.size()};
  const Index::Entries entries = operation.index->find(key_of(operation));
  if (operation.is_whole) return {&operation, entries.first, 0, entries.count};
  const std::size_t stride = operation.stride;
  const std::uint32_t skipped = range.begin > 0 ? entries_before(entries, stride, range.begin) : 0;
  return {&operation, entries.first + skipped * stride, 0,
          entries_before(entries, stride, range.end) - skipped};
}

[[gnu::always_inline]] inline void Cursor::take_row(const Operation& operation, const Word* row) {
  Word* const registers = registers_.data();
  // Most loops bind one variable, and a loop over those would cost more than the rest.
  if (operation.binds.size() == 1) {
    registers[operation.binds[0].second] = row[operation.binds[0].first];
  } else {
    for (const auto& [offset, variable] : operation.binds) registers[variable] = row[offset];
  }
  for (const auto& [offset, variable] : operation.checks) {
    if (registers[variable] != row[offset]) return;
  }
  proceed(operation.next);
}

void Cursor::enter(const Operation& operation) {
  if (operation.kind > Kind::Group)
    return operation.kind == Kind::Once ? find_one(operation) : test(operation);
  Source source = source_of(operation);
  for (const Operation* alternative : operation.alternatives) {
    if (source.count <= 1) break;
    if (const Source other = source_of(*alternative); other.count < source.count) source = other;
  }
  if (source.count >= rows_of_a_long_loop || source.operation->kind == Kind::Rows)
    return may_share_ && !wants_one_ ? scan_with_help(source) : scan(source, {0, source.count});
  const Operation& taken = *source.operation;
  for (const Word *entry = source.entries, *end = entry + source.count * taken.stride;
       entry != end && goes_on(); entry += taken.stride)
    take_row(taken, entry);
  count_steps(source.count);
}

void Cursor::scan(const Source& source, Range rows) {
  const Operation& operation = *source.operation;
  const Table& table = *operation.step->table;
  const std::size_t stride = operation.stride;
  // A table may move as it grows, so each row is found anew.
  const auto row_at = [&, entries = source.entries, first = source.first_row](std::uint32_t item) {
    return stride != 0 ? entries + item * stride : table.row(first + item);
  };
  const Index* const next_index = operation.next_index;
  for (std::uint32_t item = rows.begin; item < rows.end && goes_on(); ++item) {
    if (next_index != nullptr && item + 2 * groups_ahead < rows.end) {
      next_index->prefetch(row_at(item + 2 * groups_ahead)[operation.next_key]);
      prefetch_to_read(next_index->find(row_at(item + groups_ahead) + operation.next_key).first);
    }
    take_row(operation, row_at(item));
  }
  count_steps(rows.size());
}

[[gnu::noinline]] void Cursor::find_one(const Operation& operation) {
  wants_one_ = true;
  proceed(operation.next);
  wants_one_ = has_one_ = false;
}

[[gnu::noinline]] void Cursor::test(const Operation& operation) {
  // A call of the term matcher costs about as much as so many rows.
  constexpr std::size_t steps_per_match = 8;
  const Step& step = *operation.step;
  const logic::Values& values = database_.values();
  for (const logic::VariableId variable : operation.unbound) registers_[variable] = AtomId::none;
  bool found = false;
  const auto note = [&] { found = true; };
  const auto go_on = [&] {
    proceed(operation.next);
    count_steps(steps_per_match);
    return goes_on();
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
