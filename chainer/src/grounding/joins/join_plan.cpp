// A greedy order: every test as soon as its variables are bound, and then the scan that is expected to match
// least. Where several scans lead to the same free variables, the body is cyclic and no fixed order is safe
// from hubs. So the plan branches there, and each match takes the scan with the fewest rows and tests the
// others. That is the step of Generic Join, which is worst-case optimal.
#include "grounding/joins/join_plan.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace credence::grounding {
namespace {

using logic::VariableId;
using Kind = Operation::Kind;

/// Branches multiply, so a plan with more operations than this gets no further ones.
constexpr std::size_t most_branching_operations = 256;
constexpr std::size_t most_alternatives = 3;

class Planner {
 public:
  struct State {
    std::vector<bool> is_placed;  ///< by step
    std::vector<bool> is_bound;   ///< by variable
    std::size_t first_open = 0;
    bool wants_one = false;
  };

  Planner(const FlatRule& rule, std::span<const Range> ranges, std::deque<Operation>& operations)
      : rule_(rule), steps_(rule.steps), ranges_(ranges), operations_(operations) {}

  const Operation* plan_from(const State& state) {
    if (state.first_open == steps_.size()) return nullptr;
    if (!state.wants_one && needs_only_a_witness(state)) {
      Operation& once = operations_.emplace_back(Operation{.kind = Kind::Once});
      once.next = plan_from({state.is_placed, state.is_bound, state.first_open, true});
      return &once;
    }
    const auto [known, is_new] = plans_.try_emplace({state.is_placed, state.wants_one});
    if (!is_new) return known->second;

    std::size_t best = 0;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t place = state.first_open; place < steps_.size() && least > 0; ++place) {
      if (const double cost = cost_of(state, place); cost < least)
        std::tie(best, least) = std::pair(place, cost);
    }
    const bool may_branch =
        least > 1 && operations_.size() < most_branching_operations && enters(state, best);
    Operation& operation = add(state, best);
    for (const std::size_t alternative :
         may_branch ? alternatives_of(state, best) : std::vector<std::size_t>())
      operation.alternatives.push_back(&add(state, alternative));
    return known->second = &operation;
  }

  /// The operation for that step, with all that follow it.
  Operation& add(State state, std::size_t place) {
    const Step& step = steps_[place];
    Operation& operation = operations_.emplace_back(Operation{.step = &step, .place = place});
    step.table != nullptr ? describe_scan(state, operation) : describe_test(state, operation);
    state.is_placed[place] = true;
    while (state.first_open < steps_.size() && state.is_placed[state.first_open]) ++state.first_open;
    operation.next = plan_from(state);
    return operation;
  }

 private:
  [[nodiscard]] static bool is_bound(const State& state, const logic::Term& term) {
    bool all = true;
    for_each_variable(term, [&](VariableId variable) { all = all && state.is_bound[variable]; });
    return all;
  }

  [[nodiscard]] std::size_t bound_arguments(const State& state, std::size_t place) const {
    return std::ranges::count_if(steps_[place].arguments,
                                 [&](const logic::Term& term) { return is_bound(state, term); });
  }

  /// The rows that it is expected to give for each that it gets; infinite if it cannot run yet.
  [[nodiscard]] double cost_of(const State& state, std::size_t place) const {
    const auto when = [](bool is_ready) { return is_ready ? 0 : std::numeric_limits<double>::infinity(); };
    if (state.is_placed[place]) return when(false);
    const Step& step = steps_[place];
    const std::size_t bound = bound_arguments(state, place);
    const bool is_ground = bound == step.arguments.size();
    switch (step.kind) {
      case Step::Kind::Scan:
        // As if the columns were independent, and had equally many values.
        return step.arguments.empty()
                   ? 0
                   : std::pow(ranges_[place].size() + 1.0,
                              1 - static_cast<double>(bound) / static_cast<double>(step.arguments.size()));
      case Step::Kind::Absent:
        return when(is_ground);
      case Step::Kind::Match:
        return when(bound > 0);
      case Step::Kind::Builtin:
        return when(place == state.first_open || (!step.builtin->may_throw() && is_ground));
      case Step::Kind::Mismatch:
      case Step::Kind::Refuse:
        break;
    }
    return when(place == state.first_open);
  }

  /// Whether a loop is yet to come whose matches could only repeat one result. An error must not be skipped.
  [[nodiscard]] bool needs_only_a_witness(const State& state) const {
    if (rule_.head->table.has_events() ||
        !std::ranges::all_of(rule_.outputs, [&](VariableId one) { return state.is_bound[one]; }))
      return false;
    bool has_loop = false;
    for (std::size_t place = state.first_open; place < steps_.size(); ++place) {
      const Step& step = steps_[place];
      if (state.is_placed[place]) continue;
      if (step.kind == Step::Kind::Refuse || (step.kind == Step::Kind::Builtin && step.builtin->may_throw()))
        return false;
      has_loop = has_loop ||
                 (step.kind == Step::Kind::Scan && bound_arguments(state, place) < step.arguments.size());
    }
    return has_loop;
  }

  /// Whether the step is a scan that leads from bound variables to free ones.
  [[nodiscard]] bool enters(const State& state, std::size_t place) const {
    const std::size_t bound = bound_arguments(state, place);
    return !state.is_placed[place] && steps_[place].kind == Step::Kind::Scan && bound > 0 &&
           bound < steps_[place].arguments.size();
  }

  /// The other ways into the free variables that scans connect with those of `chosen`, the nearest first.
  [[nodiscard]] std::vector<std::size_t> alternatives_of(const State& state, std::size_t chosen) const {
    std::vector<std::size_t> connected{chosen};
    std::vector<bool> is_seen = state.is_placed;
    is_seen[chosen] = true;
    std::vector<std::size_t> alternatives;
    for (std::size_t next = 0; next < connected.size(); ++next) {
      const auto is_shared = [&](const logic::Term& variable) {
        return !state.is_bound[variable.id] &&
               std::ranges::count(steps_[connected[next]].arguments, variable) > 0;
      };
      for (std::size_t place = 0; place < steps_.size() && alternatives.size() < most_alternatives; ++place) {
        if (is_seen[place] || steps_[place].kind != Step::Kind::Scan ||
            std::ranges::none_of(steps_[place].arguments, is_shared))
          continue;
        is_seen[place] = true;
        connected.push_back(place);
        if (enters(state, place)) alternatives.push_back(place);
      }
    }
    return alternatives;
  }

  static void describe_test(State& state, Operation& operation) {
    const Step& step = *operation.step;
    if (step.kind != Step::Kind::Builtin && step.kind != Step::Kind::Refuse)
      operation.known_side = is_bound(state, step.arguments[1]) ? 1 : 0;
    for (const logic::Term& variable : logic::variables_of(step.arguments)) {
      if (!state.is_bound[variable.id]) operation.unbound.push_back(variable.id);
      if (step.kind != Step::Kind::Mismatch) state.is_bound[variable.id] = true;
    }
    if (step.kind == Step::Kind::Builtin && step.builtin->tests_difference() &&
        std::ranges::all_of(step.arguments, &logic::Term::is_variable)) {
      operation.kind = Operation::Kind::Differ;
      operation.key_registers = {step.arguments[0].id, step.arguments[1].id};
    }
  }

  static void describe_scan(State& state, Operation& operation) {
    const logic::Terms& arguments = operation.step->arguments;
    for (std::uint32_t column = 0; column < arguments.size(); ++column) {
      if (!state.is_bound[arguments[column].id]) continue;
      operation.key.push_back(column);
      operation.key_registers.push_back(arguments[column].id);
    }
    for (const logic::Term& argument : arguments) state.is_bound[argument.id] = true;
  }

  const FlatRule& rule_;
  std::span<const Step> steps_;
  std::span<const Range> ranges_;
  std::deque<Operation>& operations_;
  std::map<std::pair<std::vector<bool>, bool>, const Operation*>
      plans_;  ///< by the steps that are placed, and `wants_one`
};

/// How a scan or a test of absence reaches the rows of its range.
Operation::Kind access_for(const Operation& operation) {
  const Table& table = *operation.step->table;
  const bool is_absence = operation.step->kind == Step::Kind::Absent;
  if (operation.range.begin > 0) {
    const bool is_indexed =
        !operation.key.empty() && table.is_worth_indexing(operation.key, operation.range.size());
    return is_indexed ? Kind::Group : Kind::Rows;
  }
  if (!table.is_stated() && table.arity() > 0 && operation.key.size() == table.arity())
    return is_absence ? Kind::Missing : Kind::Present;
  if (is_absence) return Kind::Other;
  return operation.key.empty() ? Kind::Rows : Kind::Group;
}

/// Says which words of a row or an entry go to which registers, and which are compared with them.
void lay_out(Operation& operation) {
  const Step& step = *operation.step;
  const auto offset_of = [&](std::size_t column) {
    return operation.index != nullptr ? operation.index->offset_of(column)
                                      : static_cast<std::uint32_t>(column);
  };
  operation.binds.clear();
  operation.checks.clear();
  for (std::size_t column = 0; column < step.arguments.size(); ++column) {
    const bool is_key = std::ranges::count(operation.key, column) > 0;
    if (is_key && operation.kind != Operation::Kind::Rows) continue;
    const VariableId variable = step.arguments[column].id;
    const bool is_bound =
        is_key || std::ranges::count(operation.binds, variable, &Operation::Pairs::value_type::second) > 0;
    (is_bound ? operation.checks : operation.binds).emplace_back(offset_of(column), variable);
  }
  if (step.event) operation.binds.emplace_back(offset_of(step.table->arity()), *step.event);
}

void note_next_index(Operation& operation) {
  // A smaller table's index stays in the cache.
  constexpr std::uint32_t rows_worth_fetching = 1U << 15U;
  operation.next_index = nullptr;
  const Operation* next = operation.next;
  while (next != nullptr && next->kind < Kind::Rows) next = next->next;
  if (next == nullptr || next->kind != Kind::Group || next->key.size() != 1 ||
      next->range.end < rows_worth_fetching)
    return;
  for (const auto& [offset, variable] : operation.binds) {
    if (variable == next->key_registers[0])
      std::tie(operation.next_index, operation.next_key) = std::pair(next->index, offset);
  }
}

}  // namespace

JoinPlan::JoinPlan(const FlatRule& rule, std::span<const Range> ranges) {
  Planner planner(rule, ranges, operations_);
  const Planner::State start{std::vector<bool>(rule.steps.size()), rule.is_constant};
  const auto lead = std::ranges::find_if(ranges, [](Range range) { return range.begin > 0; });
  first_ = lead != ranges.end() ? &planner.add(start, lead - ranges.begin()) : planner.plan_from(start);
}

const Operation* JoinPlan::prepare(std::span<const Range> ranges) {
  keeps_to_ranges_ = true;
  for (Operation& operation : operations_) {
    const Table* table = operation.kind != Kind::Once ? operation.step->table : nullptr;
    if (table == nullptr) continue;
    operation.range =
        operation.step->kind == Step::Kind::Scan ? ranges[operation.place] : Range{0, table->size()};
    operation.is_whole = operation.range.size() == table->size();
    const Kind kind = access_for(operation);
    const bool has_set = kind == Kind::Present || kind == Kind::Missing;
    operation.set = has_set ? &table->set() : nullptr;
    operation.index = has_set || kind == Kind::Rows ? nullptr : &table->index(operation.key);
    operation.stride = operation.index != nullptr ? operation.index->stride() : 0;
    if (std::exchange(operation.kind, kind) != kind || kind == Kind::Other) lay_out(operation);
    if (kind == Kind::Present && !table->is_numbered() && !operation.is_whole) keeps_to_ranges_ = false;
  }
  std::ranges::for_each(operations_, note_next_index);
  return first_;
}

}  // namespace credence::grounding
