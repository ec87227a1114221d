// Dynamic programming over the solutions in order: each partial result goes on with the next solution and
// without it, and those that become equal merge. So a count of n uncertain solutions takes n² events, and not
// 2ⁿ.
#include "grounding/joins/aggregation.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "credence/rules/logic/arithmetic.hpp"
#include "credence/rules/positions.hpp"

namespace credence::grounding {
namespace {

using logic::Aggregate;

struct PartialResult {
  std::vector<AtomId> items;
  std::optional<logic::Number> number;
  friend bool operator<(const PartialResult& first, const PartialResult& second) {
    return std::tie(first.items, first.number) < std::tie(second.items, second.number);
  }
};

class Aggregation final : public Task {
 public:
  Aggregation(Database& database, Aggregate aggregate, const Table& groups, const Table& solutions,
              DerivedTable& results, AtomId statement)
      : aggregate_(aggregate),
        groups_(groups),
        solutions_(solutions),
        results_(results),
        statement_(statement),
        key_(groups.arity()),
        copying_(database.add_schema({.signs = {Sign::Holds}})),
        with_(database.add_schema({.signs = {Sign::Holds, Sign::Holds}})),
        without_(database.add_schema({.signs = {Sign::Holds, Sign::Absent}})) {
    std::iota(key_.begin(), key_.end(), 0);
  }

  [[nodiscard]] std::vector<Input> inputs() const override { return {{&groups_}}; }
  [[nodiscard]] const Table& output() const override { return results_.table; }

  void run(Database& database) override try {
    for (; seen_ < groups_.size() && !database.is_over(); ++seen_) fold(database, groups_.row(seen_));
  } catch (const Error& error) {
    throw Error(error.kind(), error.message(), position_of(database.values().space(), statement_));
  }

 private:
  using States = std::vector<std::pair<PartialResult, Word>>;

  /// Each from its item on.
  std::vector<const Word*> solutions_of(const logic::Values& values, const Word* group) const {
    const Index& index = solutions_.index(key_);
    const Index::Entries entries = index.find(group);
    std::vector<const Word*> found;
    for (std::size_t entry = 0; entry < entries.count; ++entry)
      found.push_back(entries.first + entry * index.stride() + index.offset_of(key_.size()));
    if (aggregate_ == Aggregate::List)
      std::ranges::sort(
          found, [&](const Word* first, const Word* second) { return values.precedes(first[1], second[1]); });
    return found;
  }

  void take(const logic::Values& values, PartialResult& partial, AtomId item) const {
    if (aggregate_ == Aggregate::List) return partial.items.push_back(item);
    const logic::Number number =
        aggregate_ == Aggregate::Count ? std::int64_t{1} : evaluate(values, logic::Term::constant(item), {});
    if (aggregate_ == Aggregate::Count || aggregate_ == Aggregate::Sum) {
      partial.number = logic::sum_of(*partial.number, number);
    } else if (!partial.number ||
               (logic::compare(number, *partial.number) < 0) == (aggregate_ == Aggregate::Min)) {
      partial.number = number;
    }
  }

  void fold(Database& database, const Word* group) {
    const logic::Values& values = database.values();
    States states{{{}, always_event}};
    if (aggregate_ == Aggregate::Count || aggregate_ == Aggregate::Sum)
      states[0].first.number = std::int64_t{0};
    for (const Word* solution : solutions_of(values, group)) {
      const Word event = solutions_.has_events() ? solution[solutions_.arity() - key_.size()] : always_event;
      if (database.is_sure(event)) {
        for (auto& [partial, before] : states) {
          take(values, partial, solution[0]);
          if (event == always_event) continue;
          const Word after = database.add_event();
          database.derive(after, with_, std::array{std::exchange(before, after), event}.data());
        }
      } else {
        states = split(database, states, solution[0], event);
      }
      if (database.is_over()) return;
    }

    std::vector<Word> row(group, group + key_.size());
    for (const auto& [partial, event] : states) {
      // There is no least or greatest of nothing.
      if (aggregate_ != Aggregate::List && !partial.number) continue;
      row.push_back(partial.number ? values.atom_of(*partial.number) : values.list(partial.items));
      database.conclude(results_, row.data(), copying_, &event);
      row.pop_back();
    }
  }

  States split(Database& database, const States& states, AtomId item, Word solution) const {
    States next;
    std::map<PartialResult, Word> events;
    const auto lead_to = [&](const PartialResult& partial, std::uint32_t schema, Word before) {
      const auto [entry, is_new] = events.try_emplace(partial);
      if (is_new) next.emplace_back(partial, entry->second = database.add_event());
      database.derive(entry->second, schema, std::array{before, solution}.data());
      // Each is held in the map, in the list, and at last as an atom.
      constexpr std::size_t words_per_state = 64;
      database.spend(words_per_state + 3 * partial.items.size());
    };
    for (auto [partial, before] : states) {
      lead_to(partial, without_, before);
      take(database.values(), partial, item);
      lead_to(partial, with_, before);
      if (next.size() > database.budget().atoms) database.stop(StopReason::AtomBudget);
      if (database.is_over()) break;
    }
    database.poll();
    return next;
  }

  Aggregate aggregate_;
  const Table& groups_;
  const Table& solutions_;
  DerivedTable& results_;
  AtomId statement_;
  Columns key_;
  std::uint32_t copying_;
  std::uint32_t with_;
  std::uint32_t without_;
  std::uint32_t seen_ = 0;
};

}  // namespace

std::unique_ptr<Task> make_aggregation(Database& database, Aggregate aggregate, const Table& groups,
                                       const Table& solutions, DerivedTable& results, AtomId statement) {
  return std::make_unique<Aggregation>(database, aggregate, groups, solutions, results, statement);
}

}  // namespace credence::grounding
