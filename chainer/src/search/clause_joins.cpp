#include "search/clause_joins.hpp"

#include <algorithm>

#include "search/search.hpp"

namespace credence {
namespace {

using logic::Term;
using logic::Terms;
using logic::VariableId;

void mark_variables(const Term& term, std::vector<bool>& is_marked) {
  for_each_variable(term, [&](VariableId variable) { is_marked[variable] = true; });
}

/// Tests come first, and then the condition that leaves the least open. Among equals, the nearer grade has
/// fewer atoms.
auto rank_of(const Condition& condition, const std::vector<bool>& is_bound) {
  std::size_t bound = 0;
  std::size_t free = condition.need.is_open ? 1 : 0;
  for_each_variable(condition.pattern, [&](VariableId variable) { ++(is_bound[variable] ? bound : free); });
  const bool is_bare = condition.pattern.is_variable();
  return std::tuple(free > 0 && bound == 0, free > 0 && is_bare, free, condition.is_derivable, !is_bare,
                    condition.need.up_to);
}

bool is_stated_and_given(const Condition& condition, const std::vector<bool>& is_bound) {
  bool is_given = true;
  for_each_variable(condition.pattern,
                    [&](VariableId variable) { is_given = is_given && is_bound[variable]; });
  return is_given && condition.pattern.kind == Term::Kind::Link && !condition.is_derivable &&
         !condition.need.is_open;
}

/// Whether the goal asks for each link that the conclusion would build inside itself. A variable in a
/// question is no request for the Not of every class.
bool spells_out(const Term& goal, const Term& conclusion) {
  const auto is_spelled = [](const Term& asked, const Term& part) {
    return part.kind != Term::Kind::Link || !asked.is_variable() || grounding::is_slot(asked);
  };
  return goal.is_variable() || std::ranges::equal(goal.parts, conclusion.parts, is_spelled);
}

}  // namespace

ClauseJoins::ClauseJoins(Search& search, GoalTables& goals, KnownAtoms& known)
    : search_(search),
      state_(search.state()),
      space_(state_.program().space()),
      goals_(goals),
      known_(known),
      database_(state_.database()),
      counts_depth_(state_.settings().depth != ChainSettings::any_depth),
      derivations_(search) {}

void ClauseJoins::apply(const Clause& clause, Goals& goals) {
  if (clause.grade == Grade::Asked && !spells_out(goals.shape.term, clause.conclusion)) return;
  for (Terms& columns : align(space_, clause.conclusion, goals.shape)) {
    // The first variable after the clause's own holds the goal's depth.
    Supplement supplement{&clause, &goals, &goals.rows.table, std::move(columns), clause.variable_count + 1};
    for (Term& column : supplement.columns) {
      if (column == Term::constant(AtomId::none)) column = Term::variable(supplement.variable_count++);
    }
    if (counts_depth_) supplement.columns.push_back(Term::variable(clause.variable_count));
    for (const Condition& condition : clause.conditions) supplement.rest.push_back(&condition);
    supplements_.push_back(std::move(supplement));
  }
}

/// Adds conditions to the join for as long as the supplement's own rows can make their goals.
void ClauseJoins::rewrite(Supplement& supplement) {
  const Clause& clause = *supplement.clause;
  grounding::JoinRule rule{.variable_count = supplement.variable_count};
  std::vector<bool> is_bound(supplement.variable_count);
  std::vector<bool> is_column(supplement.variable_count);
  for (const Term& column : supplement.columns) {
    mark_variables(column, is_bound);
    if (column.is_variable()) is_column[column.id] = true;
  }
  if (!supplement.columns.empty())
    rule.steps.push_back({grounding::Step::Kind::Scan, supplement.columns, supplement.table});

  std::vector<const Condition*> rest = std::move(supplement.rest);
  // Once a condition may have failed, a goal that starts a search of its own waits for the next supplement.
  for (bool has_tested = is_bound != is_column; !rest.empty(); has_tested = true) {
    const auto next =
        std::ranges::min_element(rest, {}, [&](const Condition* one) { return rank_of(*one, is_bound); });
    const Condition& condition = **next;
    if (is_stated_and_given(condition, is_bound) && !search_.asks_everything()) {
      rule.steps.push_back(look_up_stated(condition));
    } else {
      if (std::optional<Call> call = call_for(clause, condition, is_bound)) {
        bool is_ready = !has_tested || call->goals == nullptr || condition.pattern.is_variable();
        for (const Term& slot : call->slots)
          for_each_variable(slot, [&](VariableId variable) { is_ready = is_ready && is_column[variable]; });
        if (!is_ready) break;
        supplement.calls.push_back(*std::move(call));
      }
      add_scan(rule, condition);
    }
    mark_variables(condition.pattern, is_bound);
    is_bound[condition.atom] = true;
    rest.erase(next);
  }

  for (VariableId variable = 0; variable < clause.variable_count + (rest.empty() ? 0 : 1); ++variable) {
    if (is_bound[variable]) rule.arguments.push_back(Term::variable(variable));
  }
  rule.head = &database_.add_table(rule.arguments.size(), false);
  if (rest.empty()) {
    rule.head->sink = [this, &supplement](std::span<const AtomId> matches) {
      derivations_.add(*supplement.clause, *supplement.goals, matches);
    };
  } else {
    supplements_.push_back({&clause, supplement.goals, &rule.head->table, rule.arguments,
                            clause.variable_count + 1, std::move(rest)});
  }
  for (const grounding::Step& step : rule.steps) {
    if (step.table != nullptr) supplement.inputs.push_back(step.table);
  }
  supplement.join = make_join(std::move(rule));
}

/// Empty where the condition's table gets all of its atoms in any case.
std::optional<ClauseJoins::Call> ClauseJoins::call_for(const Clause& clause, const Condition& condition,
                                                       const std::vector<bool>& is_bound) {
  KnownTable& known = known_.table_for(condition);
  if (search_.asks_everything() || (known.is_whole && !condition.is_derivable)) {
    known_.fetch_all(known);
    return std::nullopt;
  }
  // The goals of an embedder's rule might grow without end. Those of the built-in rules do not.
  const bool builds = !condition.is_derivable || !(*state_.program().rules())[clause.rule].formula;
  auto [shape, slots] = shape_goal(space_, condition.pattern, is_bound, condition.need.is_open, builds);
  Goals* goals = condition.is_derivable ? &goals_.of(shape, condition.need.up_to) : nullptr;
  const bool is_flat = std::ranges::all_of(shape.term.parts, &Term::is_variable);
  if ((shape.is_wide() && is_flat) || (goals != nullptr && goals_.are_subsumed(*goals))) {
    known_.fetch_all(known);
    if (goals != nullptr && shape.is_wide()) search_.request(*goals, {}, state_.settings().depth);
    return std::nullopt;
  }
  return Call{std::move(slots), &known_.fetches(known, shape), goals};
}

void ClauseJoins::add_scan(grounding::JoinRule& rule, const Condition& condition) {
  const KnownTable& known = known_.table_for(condition);
  grounding::Step step{grounding::Step::Kind::Scan, condition.pattern.parts, &known.rows.table};
  if (known.has_atom_column()) {
    step.arguments.push_back(condition.pattern.is_constant() ? condition.pattern
                                                             : Term::variable(condition.atom));
  } else {
    step.event = condition.atom;
  }
  if (counts_depth_) step.arguments.push_back(Term::variable(static_cast<VariableId>(rule.variable_count++)));
  rule.steps.push_back(std::move(step));
  if (condition.pattern.is_constant())
    rule.steps.push_back({grounding::Step::Kind::Match, {Term::variable(condition.atom), condition.pattern}});
}

void ClauseJoins::make_calls(Supplement& supplement) {
  constexpr std::uint32_t rows_per_poll = 1024;
  const Clause& clause = *supplement.clause;
  registers_.assign(supplement.variable_count, AtomId::none);
  // A call may add goals to this very table, which wait for the next round.
  for (const std::uint32_t end = supplement.table->size(); supplement.rows_called < end;) {
    if (supplement.rows_called % rows_per_poll == rows_per_poll - 1 && !search_.poll()) return;
    const AtomId* row = supplement.table->row(supplement.rows_called++);
    for (const Term& column : supplement.columns) {
      if (column.is_variable()) registers_[column.id] = *row;
      ++row;
    }
    if (!clause.allows(space_, registers_)) continue;
    const std::uint32_t depth = counts_depth_
                                    ? static_cast<std::uint32_t>(registers_[clause.variable_count]) - 1
                                    : ChainSettings::any_depth;
    for (const Call& call : supplement.calls) {
      row_.clear();
      for (const Term& slot : call.slots) row_.push_back(database_.values().build(slot, registers_));
      known_.fetch(*call.fetches, row_);
      // An asserted term is at hand. What may revise it is sought once a derivation uses it.
      const bool is_at_hand = call.fetches->shape.term.is_variable() && space_.has_evidence(row_[0]);
      if (call.goals != nullptr && !is_at_hand) search_.request(*call.goals, row_, depth);
    }
  }
}

bool ClauseJoins::run_round() {
  bool has_moved = known_.update();
  // The list grows on the way.
  for (std::size_t place = 0; place < supplements_.size() && !state_.is_over(); ++place) {
    Supplement& supplement = supplements_[place];
    if (supplement.table->size() == 0) continue;
    const bool is_new = !supplement.join;
    if (is_new) rewrite(supplement);
    if (!supplement.calls.empty() && supplement.rows_called < supplement.table->size()) {
      make_calls(supplement);
      has_moved = true;
    }
    std::size_t rows = 0;
    for (const grounding::Table* input : supplement.inputs) rows += input->size();
    has_moved = has_moved || is_new;
    if (std::exchange(supplement.rows_joined, rows) == rows) continue;
    supplement.join->run(database_);
    derivations_.flush();
    has_moved = true;
  }
  return has_moved;
}

}  // namespace credence
