// Index nested-loop joins. Workers take chunks of the first scan, and their results are added in the order of
// the chunks, so the tables are the same on any number of threads.
#include "grounding/join.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/parallel.hpp"
#include "grounding/join_plan.hpp"
#include "program/capacity.hpp"
#include "program/positions.hpp"

namespace credence::grounding {
namespace {

using logic::Term;
using logic::VariableId;

constexpr std::uint32_t rows_per_chunk = 256;
constexpr std::size_t chunks_per_worker = 16;
/// Results are looked up in blocks, so that their cache misses overlap.
constexpr std::size_t results_per_block = 64;
/// A chunk that gives more words than this is done again by one thread, which adds its
/// results as it goes.
constexpr std::size_t most_words_per_chunk = std::size_t{1} << 21U;
constexpr std::size_t steps_per_poll = std::size_t{1} << 16U;

/// A rule whose scans and results name only variables.
struct FlatRule : JoinRule {
  explicit FlatRule(JoinRule rule) : JoinRule(std::move(rule)), initial(variable_count) {
    for (Step& step : std::exchange(steps, {})) {
      const std::vector<Step> matches = step.table != nullptr ? flatten(step.arguments) : std::vector<Step>();
      const bool comes_first = step.kind == Step::Kind::Scan;
      steps.insert(steps.end(), matches.begin(), matches.end());
      steps.insert(comes_first ? steps.end() - std::ssize(matches) : steps.end(), std::move(step));
    }
    const std::size_t proofs = head->has_proofs ? 1 : 0;
    for (std::size_t column = 0; column + proofs < arguments.size() && head->relation != nullptr; ++column) {
      if (!arguments[column].parts.empty()) built_columns.push_back(column);
    }
    for (logic::Terms* terms : {&arguments, &premises, &chances})
      std::ranges::copy(flatten(*terms), std::back_inserter(steps));
    for (const Word word : initial) is_constant.push_back(word != AtomId::none);
  }

  /// Puts a new variable in place of each other term, and returns the steps that give it its value.
  std::vector<Step> flatten(logic::Terms& terms) {
    std::vector<Step> matches;
    for (Term& term : terms) {
      if (term.is_variable()) continue;
      const Term variable = Term::variable(static_cast<VariableId>(initial.size()));
      initial.push_back(term.is_constant() ? term.atom() : AtomId::none);
      if (!term.is_constant()) matches.push_back({Step::Kind::Match, {term, variable}});
      term = variable;
    }
    return matches;
  }

  /// A result is its row's number, its hash, its columns, and the words of its derivation.
  [[nodiscard]] std::size_t result_width() const {
    return 2 + arguments.size() + premises.size() + (instance ? 2 : 0) + chances.size();
  }

  std::vector<Word> initial;
  std::vector<bool> is_constant;
  std::vector<std::size_t> built_columns;  ///< those of an answer that may grow without end
};

/// Runs a plan on one thread.
class Cursor {
 public:
  explicit Cursor(const FlatRule& rule)
      : rule_(rule), width_(rule.result_width()), registers_(rule.initial), key_(most_columns(rule)) {}

  /// Alone, it adds its results as it goes. Otherwise it only reads the store, and returns false if it gave
  /// up.
  bool run(Store& store, std::span<const Operation> plan, std::span<const Range> ranges, bool is_alone) {
    store_ = &store;
    plan_ = plan;
    ranges_ = ranges;
    is_alone_ = is_alone;
    is_stopped_ = false;
    filled_ = looked_up_ = built_words_ = 0;
    try {
      extend(0);
    } catch (const Error& error) {
      if (!is_alone) return false;
      throw Error(error.kind(), error.message(), position_of(store.values().space(), rule_.statement));
    }
    if (is_alone) {
      flush();
    } else {
      look_up();
    }
    return !is_stopped_;
  }

  void commit() {
    const Table& table = rule_.head->table;
    const std::size_t ahead = 16 * width_;
    for (std::size_t first = 0; first < filled_ && !store_->is_over(); first += width_) {
      const Word* result = results_.data() + first;
      if (first + ahead < filled_) table.prefetch(static_cast<std::uint32_t>(result[ahead + 1]));
      if (is_too_deep(result + 2)) continue;
      store_->conclude(*rule_.head, result + 2, static_cast<std::uint32_t>(result[1]), rule_.recipe,
                       result + 2 + table.arity(), static_cast<std::uint32_t>(result[0]));
    }
    store_->spend(std::exchange(built_words_, 0));
    filled_ = looked_up_ = 0;
  }

 private:
  static std::size_t most_columns(const FlatRule& rule) {
    std::size_t most = 0;
    for (const Step& step : rule.steps) most = std::max(most, step.arguments.size());
    return most;
  }

  bool is_too_deep(const Word* columns) {
    const auto is_deep = [&](std::size_t column) {
      return is_overgrown(store_->values().space(), columns[column], store_->budget().tallest);
    };
    if (std::ranges::none_of(rule_.built_columns, is_deep)) return false;
    store_->stop(StopReason::TermDepth);
    return true;
  }

  /// Whether to go on.
  bool tick() {
    if (++steps_ % steps_per_poll == 0) [[unlikely]]
      poll();
    return !is_stopped_;
  }

  void poll() {
    if (is_alone_) {
      flush();
      store_->poll();
    }
    is_stopped_ =
        is_stopped_ || (is_alone_ ? store_->is_over()
                                  : built_words_ > most_words_per_chunk || store_->control().should_stop());
  }

  void extend(std::size_t depth) {
    if (depth == plan_.size()) return emit();
    const Operation& operation = plan_[depth];
    if (operation.step->kind == Step::Kind::Scan) {
      each_row(operation, ranges_[operation.place],
               [&] { depth + 1 == plan_.size() ? emit() : extend(depth + 1); });
    } else {
      test(operation, depth);
    }
  }

  [[gnu::noinline]] void test(const Operation& operation, std::size_t depth) {
    const Step& step = *operation.step;
    const logic::Values& values = store_->values();
    for (const VariableId variable : operation.unbound) registers_[variable] = AtomId::none;
    bool found = false;
    const auto note = [&] { found = true; };
    const auto go_on = [&] {
      extend(depth + 1);
      return tick();
    };
    const auto match = [&](const std::function<void()>& then) {
      const Word known = values.build(step.arguments[operation.known_side], registers_);
      // A list is flat, so putting a member before it copies it.
      if (step.arguments[operation.known_side].kind == Term::Kind::Cons)
        built_words_ += values.space().children(known).size();
      values.match(step.arguments[1 - operation.known_side], known, registers_, then);
    };

    if (step.kind == Step::Kind::Absent) {
      if (step.event) registers_[*step.event] = never_event;
      each_row(operation, {0, step.table->size()}, note);
      if (!found || step.event) go_on();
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
  }

  template <class Then>
  void each_row(const Operation& operation, Range range, const Then& then) {
    const Table& table = *operation.step->table;
    Word* const registers = registers_.data();
    const auto offer = [&](const Word* row) {
      for (const auto& [column, variable] : operation.binds) registers[variable] = row[column];
      for (const auto& [column, variable] : operation.checks) {
        if (registers[variable] != row[column]) return;
      }
      then();
    };
    if (operation.key.empty()) {
      // The table may grow meanwhile, so each row is found anew.
      for (std::uint32_t number = range.begin; number < range.end && tick(); ++number)
        offer(table.row(number));
      return;
    }
    KeyHash hash;
    for (const std::uint32_t column : operation.key)
      hash.add(key_[column] = registers[operation.step->arguments[column].id]);
    if (operation.index == nullptr) {
      if (const std::uint32_t number = table.find(key_.data(), hash.value()); number < range.end)
        offer(table.row(number));
      return;
    }
    const std::span<const Word> group = operation.index->group(hash.value());
    const std::size_t stride = table.width() + 1;
    for (const Word* entry = group.data();
         entry != group.data() + group.size() && index_of(*entry) < range.end && tick(); entry += stride)
      offer(entry + 1);
  }

  void emit() {
    if (filled_ + width_ > results_.size()) results_.resize(2 * (filled_ + width_));
    Word* const result = results_.data() + filled_;
    Word* word = result + 2;
    for (const Term& term : rule_.arguments) *word++ = registers_[term.id];
    for (const Term& term : rule_.premises) *word++ = registers_[term.id];
    if (rule_.instance) {
      std::uint64_t key = rule_.instance->second;
      for (const Term& term : rule_.instance->first)
        key = mix_hash(key, store_->values().space().hash(store_->values().build(term, registers_)));
      *word++ = static_cast<Word>(key >> 32U);
      *word++ = static_cast<Word>(key);
    }
    for (const Term& term : rule_.chances) *word++ = registers_[term.id];

    const std::uint32_t hash = rule_.head->table.hash_of(result + 2);
    rule_.head->table.prefetch(hash);
    result[0] = Word{Table::no_row};
    result[1] = Word{hash};
    filled_ += width_;
    if (filled_ - looked_up_ < results_per_block * width_) return;
    is_alone_ ? flush() : look_up();
  }

  void flush() {
    commit();
    is_stopped_ = store_->is_over();
  }

  /// Finds the rows of the latest results, and drops those that would add nothing.
  void look_up() {
    const Table& table = rule_.head->table;
    for (std::size_t first = looked_up_; first < filled_; first += width_) {
      Word* result = results_.data() + first;
      result[0] = Word{table.find(result + 2, static_cast<std::uint32_t>(result[1]))};
      if (result[0] != Word{Table::no_row} && !table.has_events()) continue;
      if (first != looked_up_) std::copy_n(result, width_, results_.data() + looked_up_);
      looked_up_ += width_;
    }
    filled_ = looked_up_;
    is_stopped_ = is_stopped_ || filled_ > most_words_per_chunk;
  }

  const FlatRule& rule_;
  std::size_t width_;
  std::vector<Word> registers_;
  std::vector<Word> key_;
  std::vector<Word> results_;
  std::size_t filled_ = 0;
  std::size_t looked_up_ = 0;
  std::size_t built_words_ = 0;
  std::size_t steps_ = 0;
  Store* store_ = nullptr;
  std::span<const Operation> plan_;
  std::span<const Range> ranges_;
  bool is_alone_ = true;
  bool is_stopped_ = false;
};

class SemiNaiveJoin final : public Task {
 public:
  explicit SemiNaiveJoin(JoinRule rule)
      : rule_(std::move(rule)), cursor_(rule_), seen_(rule_.steps.size()), ranges_(rule_.steps.size()) {}

  [[nodiscard]] std::vector<const Table*> inputs() const override {
    std::vector<const Table*> tables;
    for (const Step& step : rule_.steps) {
      if (step.kind == Step::Kind::Scan) tables.push_back(step.table);
    }
    return tables;
  }

  [[nodiscard]] const Table& output() const override { return rule_.head->table; }

  /// A combination with several new rows belongs to the first scan that has one.
  void run(Store& store) override {
    bool has_scans = false;
    for (std::size_t place = 0; place < ranges_.size(); ++place) {
      if (!is_scan(place)) continue;
      has_scans = true;
      ranges_[place] = {0, rule_.steps[place].table->size()};
      if (ranges_[place].end == 0) return;
    }
    if (!has_scans) return join(store, 0);

    bool has_old_rows = true;
    for (std::size_t place = 0; place < ranges_.size(); ++place) {
      if (!is_scan(place)) continue;
      ranges_[place].begin = std::exchange(seen_[place], ranges_[place].end);
      if (has_old_rows && ranges_[place].size() > 0) join(store, place);
      ranges_[place] = {0, ranges_[place].begin};
      has_old_rows = has_old_rows && ranges_[place].end > 0;
    }
  }

 private:
  struct Plan {
    std::vector<Operation> operations;
    std::size_t rows = 0;  ///< in all its tables when it was made
  };

  [[nodiscard]] bool is_scan(std::size_t place) const { return rule_.steps[place].kind == Step::Kind::Scan; }

  std::span<const Operation> plan_for(std::size_t place) {
    std::size_t rows = 1;
    for (const Range range : ranges_) rows += range.end;
    Plan& plan = plans_[!ranges_.empty() && ranges_[place].begin > 0 ? place : ranges_.size()];
    if (rows > 2 * plan.rows) plan = {plan_join(rule_.steps, ranges_, rule_.is_constant), rows};
    for (Operation& operation : plan.operations) {
      const Table* table = operation.step->table;
      if (operation.key.empty() || (table->can_find() && operation.key.size() == table->arity())) continue;
      operation.index = &table->index(operation.key);
    }
    return plan.operations;
  }

  void join(Store& store, std::size_t place) {
    const std::span<const Operation> plan = plan_for(place);
    const auto is_single = [&](const Operation& operation) {
      return is_scan(operation.place) && ranges_[operation.place].size() == 1;
    };
    const auto lead = std::ranges::find_if_not(plan, is_single);
    if (lead == plan.end() || !is_scan(lead->place) || !lead->key.empty() ||
        ranges_[lead->place].size() <= 2 * rows_per_chunk || worker_count() == 1) {
      cursor_.run(store, plan, ranges_, true);
    } else {
      join_in_chunks(store, plan, lead->place);
    }
  }

  void join_in_chunks(Store& store, std::span<const Operation> plan, std::size_t lead) {
    struct alignas(64) Chunk {
      Cursor cursor;
      std::vector<Range> ranges;
      bool is_done = false;
    };
    std::vector<Chunk> chunks(chunks_per_worker * worker_count(), {Cursor(rule_), ranges_});
    for (Range rest = ranges_[lead]; rest.size() > 0 && !store.is_over(); store.poll()) {
      std::size_t count = 0;
      for (; count < chunks.size() && rest.size() > 0; ++count) {
        chunks[count].ranges[lead] = {rest.begin, rest.begin + std::min(rows_per_chunk, rest.size())};
        rest.begin = chunks[count].ranges[lead].end;
      }
      parallel_each(count, 1, [&](std::size_t item) {
        chunks[item].is_done = chunks[item].cursor.run(store, plan, chunks[item].ranges, false);
      });
      for (Chunk& chunk : std::span(chunks).first(count)) {
        if (store.is_over()) break;
        chunk.is_done ? chunk.cursor.commit() : void(cursor_.run(store, plan, chunk.ranges, true));
      }
    }
  }

  FlatRule rule_;
  Cursor cursor_;
  std::vector<std::uint32_t> seen_;  ///< by step: the rows of its table that earlier runs have joined
  std::vector<Range> ranges_;
  std::map<std::size_t, Plan> plans_;  ///< by the step whose new rows lead
};

}  // namespace

std::unique_ptr<Task> make_join(JoinRule rule) { return std::make_unique<SemiNaiveJoin>(std::move(rule)); }

}  // namespace credence::grounding
