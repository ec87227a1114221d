// Goes through the goals of one rule, passing what each binds on to the next.
#include <algorithm>

#include "grounding/joins/aggregation.hpp"
#include "grounding/magic/magic_sets.hpp"

namespace credence::grounding {
namespace {

using logic::Goal;
using logic::Term;
using logic::Terms;

/// An argument with free variables that has more terms is left to be matched after the call.
constexpr std::size_t largest_call_argument = 32;

void append(Terms& terms, const Terms& more) { terms.insert(terms.end(), more.begin(), more.end()); }

Goal take_first_goal(PartialRule& rule) {
  Goal goal = std::move(rule.goals.front());
  rule.goals.erase(rule.goals.begin());
  return goal;
}

/// An aggregate's goal is a relation of all its variables. Only alternatives and the library's rules can give
/// one row twice.
bool has_a_row_for_each_solution(const logic::RuleSet& rules, logic::RelationId relation) {
  return std::ranges::all_of(rules[relation].rules.front()->body, [&](const Goal& goal) {
    return !goal.is_joined() ||
           (rules[goal.relation].signature.holds_atoms() && !rules[goal.relation].is_library);
  });
}

}  // namespace

bool MagicSets::has_only_facts(logic::RelationId relation) const {
  return rules_[relation].signature.holds_atoms() && rules_[relation].rules.empty() &&
         !strata_[relation].is_estimated && !stated(relation).has_aliases;
}

Proofs MagicSets::proofs_for(logic::RelationId relation, Proofs of_caller) const {
  if (of_caller == Proofs::OfLibrary)
    return rules_[relation].signature.holds_atoms() ? Proofs::None : of_caller;
  return strata_[relation].is_plain ? of_caller : Proofs::None;
}

/// How the goal's rows become premises, if they have to.
std::optional<Sign> MagicSets::sign_for(const Goal& goal, PartialRule& rule) const {
  if (!strata_[goal.relation].is_certain) return goal.kind;
  if (goal.kind == Sign::KnownFalse) {
    rule.premises.push_back(Term::constant(always_event));
    rule.signs.push_back(goal.kind);
  }
  return std::nullopt;
}

void MagicSets::advance(PartialRule rule) {
  while (!rule.goals.empty() && !rule.is_refused()) {
    choose_next_goal(rule);
    const Goal goal = take_first_goal(rule);
    if (goal.kind == Goal::Kind::Refused) {
      rule.refuse(goal.refusal);
    } else if (goal.kind == Goal::Kind::Builtin) {
      if (!rule.call_builtin(database_.values(), goal)) return;
    } else if (goal.kind == Goal::Kind::Absent) {
      negate(rule, goal);
    } else if (goal.kind == Goal::Kind::Aggregate) {
      aggregate(rule, goal);
    } else if (has_only_facts(goal.relation)) {
      join_facts(rule, goal);
    } else {
      Call& called = demand(rule, goal, proofs_for(goal.relation, rule.proofs));
      rule.goals.insert(rule.goals.begin(), goal);
      for (const DerivedTable* answers : called.answers) resume(rule, *answers);
      return called.consumers.push_back(std::move(rule));
    }
  }
  if (rule.is_refused()) return add_join(rule.join(database_.add_table(0, false), {}), rule.level);
  // It may move the rule away.
  std::function(rule.finish)(rule);
}

/// Among the first goals, where their order changes nothing, one with a bound argument goes first. Those that
/// need no new kind of call go before those that do, so that a new call is as narrow as it can be.
void MagicSets::choose_next_goal(PartialRule& rule) const {
  if (rule.proofs != Proofs::None) return;
  const auto is_movable = [&](const Goal& goal) {
    return goal.is_joined() && strata_[goal.relation].is_datalog;
  };
  const auto rank = [&](const Goal& goal) {
    const auto is_ground = [&](const Term& argument) { return rule.substitution.is_ground(argument); };
    const bool is_at_hand = has_only_facts(goal.relation) || wholly_wanted_.contains(goal.relation) ||
                            rule.listing == goal.relation ||
                            known_call(rule, goal, shape_of(rule.substitution, goal.arguments));
    const bool is_bound = goal.arguments.empty() || std::ranges::any_of(goal.arguments, is_ground);
    return std::pair(!is_bound, !is_at_hand);
  };
  const auto end = std::ranges::find_if_not(rule.goals, is_movable);
  if (end - rule.goals.begin() < 2) return;
  const auto best = std::ranges::min_element(rule.goals.begin(), end, {}, rank);
  std::rotate(rule.goals.begin(), best, best + 1);
}

void MagicSets::join_facts(PartialRule& rule, const Goal& goal) {
  if (proofs_for(goal.relation, rule.proofs) == Proofs::None) {
    rule.scan(*stated(goal.relation).table, goal.arguments, sign_for(goal, rule));
    if (rule.proofs != Proofs::None) rule.subproofs.push_back(Term::list({Term::list(goal.arguments)}));
    return;
  }
  Terms arguments = goal.arguments;
  arguments.push_back(rule.subproofs.emplace_back(rule.substitution.add_variable()));
  rule.scan(facts_.rows_with_proofs(rules_[goal.relation].signature), arguments, sign_for(goal, rule));
}

Shaped MagicSets::call_shape(PartialRule& rule, const Goal& goal) const {
  const AtomSpace& space = database_.values().space();
  const auto is_unordered = [&](const auto& self, const Term& term) -> bool {
    return (term.kind == Term::Kind::Link && space.is_unordered(term.type)) ||
           std::ranges::any_of(term.parts, [&](const Term& part) { return self(self, part); });
  };
  Terms arguments = rule.substitution.resolve(goal.arguments);
  for (Term& argument : arguments) {
    if (argument.parts.empty()) continue;
    // Calls that build terms could grow without end, and a relation that can list its rows has no need of
    // them.
    const bool grows = strata_[goal.relation].is_datalog && strata_[goal.relation].stratum == rule.level;
    const bool is_awkward = !rule.substitution.is_ground(argument) &&
                            (size_of(shape_of(rule.substitution, {argument}).shape) > largest_call_argument ||
                             is_unordered(is_unordered, argument));
    if (grows || is_awkward) argument = rule.substitution.add_variable();
  }
  return shape_of(rule.substitution, arguments);
}

/// For a recursive goal, a call that is made already and needs no more arguments than `shaped` gives. The
/// goal makes do with that, since its own demands would be pairs of values, of which there may be far more
/// than answers. Of several, it prefers one whose arguments the rule has from its start.
std::optional<Shaped> MagicSets::known_call(const PartialRule& rule, const Goal& goal,
                                            const Shaped& shaped) const {
  const Traits& traits = strata_[goal.relation];
  if (!traits.is_datalog || traits.stratum != rule.level || !rules_[goal.relation].signature.holds_atoms())
    return std::nullopt;
  const auto rank = [&](const Shaped& call) {
    return std::pair(call.shape == shaped.shape, !rule.starts_with_all(call.slots));
  };
  std::optional<Shaped> best;
  for (auto known = calls_.lower_bound({goal.relation, Proofs::None, {}}); known != calls_.end(); ++known) {
    const Call& other = known->second;
    if (other.relation != goal.relation || other.proofs != Proofs::None) break;
    std::optional<Shaped> call = other.shape == shaped.shape ? shaped : widened(shaped, other.shape);
    if (call && (!best || rank(*call) < rank(*best))) best = std::move(call);
  }
  return best;
}

MagicSets::Call& MagicSets::demand(PartialRule& rule, const Goal& goal, Proofs proofs) {
  if (proofs == Proofs::None &&
      (wholly_wanted_.contains(goal.relation) || (rule.listing == goal.relation && rule.proofs == proofs)))
    return call(goal.relation, all_free(goal.arguments.size()), proofs);
  const Shaped own = call_shape(rule, goal);
  const Shaped shaped = proofs == Proofs::None ? known_call(rule, goal, own).value_or(own) : own;
  Call& called = call(goal.relation, shaped.shape, proofs);
  // Where the later steps could narrow the demands little, they are not stored. They stay in one join with
  // the answers, which can then choose its order.
  const bool is_early = rule.starts_with_all(shaped.slots) &&
                        (shaped.shape != own.shape || rule.steps[0].table == &called.demands->table);
  if (!is_early) store_so_far(rule, goal);
  JoinRule demands = rule.join(*called.demands, shaped.slots);
  if (is_early) demands.steps.resize(1);
  add_join(std::move(demands), 0);
  return called;
}

void MagicSets::resume(PartialRule rule, const DerivedTable& answers) {
  const Goal goal = take_first_goal(rule);
  Terms arguments = goal.arguments;
  if (answers.has_proofs) arguments.push_back(rule.subproofs.emplace_back(rule.substitution.add_variable()));
  if (!rule.scan(answers.table, answers.shape.empty() ? all_slots(arguments.size()) : answers.shape,
                 arguments, sign_for(goal, rule)))
    return;
  if (rule.proofs != Proofs::None && !answers.has_proofs)
    rule.subproofs.push_back(Term::list({Term::list(rule.ground_variables(arguments))}));
  ready_.push_back(std::move(rule));
}

/// Puts a supplementary table in place of the steps so far, so that both a call and what follows it can read
/// them.
void MagicSets::store_so_far(PartialRule& rule, const Goal& goal) {
  // A scan alone serves as well, unless it takes terms apart: no index could then find its rows by their
  // parts.
  const auto is_flat = [](const Term& argument) { return argument.parts.empty(); };
  if (rule.steps.empty() ||
      (rule.steps.size() == 1 && rule.steps[0].kind == Step::Kind::Scan &&
       std::ranges::all_of(rule.substitution.resolve(rule.steps[0].arguments), is_flat)))
    return;
  Terms live = goal.arguments;
  append(live, goal.item_and_result);
  for (const Goal& later : rule.goals) {
    append(live, later.arguments);
    append(live, later.item_and_result);
  }
  for (const Terms* terms : {&rule.needed, &rule.premises}) append(live, *terms);
  if (rule.proofs != Proofs::None) append(live, rule.subproofs);
  live = rule.ground_variables(live);

  DerivedTable& supplementary = database_.add_table(live.size(), false);
  add_join(rule.join(supplementary, live), rule.level);
  rule.steps.clear();
  rule.scan(supplementary.table, live);
}

/// Adds each value of `group` to `groups`, and returns a rule that solves the goal for each.
PartialRule MagicSets::ask_inside(PartialRule& rule, const Goal& goal, const Terms& group,
                                  DerivedTable& groups) {
  store_so_far(rule, goal);
  add_join(rule.join(groups, group), 0);
  PartialRule inside{.substitution = rule.substitution,
                     .goals = {{.relation = goal.relation, .arguments = goal.arguments}},
                     .needed = group,
                     .level = strata_[goal.relation].stratum,
                     .statement = rule.statement};
  inside.scan(groups.table, group);
  return inside;
}

void MagicSets::negate(PartialRule& rule, const Goal& goal) {
  const Traits& traits = strata_[goal.relation];
  const bool is_complete = traits.stratum < rule.level;
  if (!has_only_facts(goal.relation)) rule.negated.push_back(goal.relation);
  if (is_complete && rule.substitution.is_ground(Term::list(goal.arguments))) {
    if (has_only_facts(goal.relation))
      return rule.test_absence(*stated(goal.relation).table, goal.arguments, traits.is_crisp);
    // Only a call with all arguments given is sure to have its answers in that table.
    if (traits.is_datalog) {
      return rule.test_absence(
          answer_table(demand(rule, goal, Proofs::None), all_slots(goal.arguments.size())).table,
          goal.arguments, traits.is_crisp);
    }
  }

  const Terms group = rule.ground_variables(goal.arguments);
  DerivedTable& groups = database_.add_table(group.size(), false);
  DerivedTable& found = database_.add_table(group.size(), !traits.is_crisp);
  PartialRule inside = ask_inside(rule, goal, group, groups);
  inside.finish = [this, &found](PartialRule& done) { add_derivation(done, found, done.needed, {}); };
  if (is_complete) {
    rule.test_absence(found.table, group, traits.is_crisp);
  } else {
    // The goal may yet be proved, so its event is made now and left to the worlds.
    add_join(inside.join(found, group), 0);
    rule.scan(found.table, group, Sign::Absent);
  }
  ready_.push_back(std::move(inside));
}

void MagicSets::aggregate(PartialRule& rule, const Goal& goal) {
  const Traits& traits = strata_[goal.relation];
  if (traits.stratum == rule.level)
    return rule.refuse(
        "findall or aggregate_all over a goal that depends on its own result is not supported");

  // Measuring a result that is given refuses one that is no list.
  if (goal.aggregate == logic::Aggregate::List && rule.substitution.is_ground(goal.item_and_result[1]))
    rule.call_builtin(database_.values(),
                      {.arguments = {goal.item_and_result[1], rule.substitution.add_variable()},
                       .builtin = logic::find_builtin("length", 2)});

  const Term& item = goal.item_and_result[0];
  Terms group = goal.arguments;
  group.push_back(item);
  group = rule.ground_variables(group);
  DerivedTable& groups = database_.add_table(group.size(), false);
  // Where each row is one solution and order plays no part, its own columns tell it from the others.
  const bool needs_proofs = goal.aggregate == logic::Aggregate::List || !traits.is_datalog ||
                            !has_a_row_for_each_solution(rules_, goal.relation);
  const Terms columns =
      needs_proofs ? Terms{} : logic::variables_of(rule.substitution.resolve(goal.arguments));
  DerivedTable& solutions =
      database_.add_table(group.size() + 1 + (needs_proofs ? 1 : columns.size()), !traits.is_certain);
  DerivedTable& results = database_.add_table(group.size() + 1, !traits.is_certain);

  PartialRule inside = ask_inside(rule, goal, group, groups);
  if (needs_proofs)
    inside.proofs = goal.aggregate == logic::Aggregate::List ? Proofs::All : Proofs::OfLibrary;
  inside.needed.push_back(item);
  inside.finish = [this, &solutions, columns](PartialRule& done) {
    if (!done.substitution.is_ground(done.needed.back())) {
      done.refuse("findall or aggregate_all of an item that stays free is not supported");
      return advance(std::move(done));
    }
    append(done.needed, done.proofs != Proofs::None ? done.subproofs : columns);
    add_derivation(done, solutions, done.needed, {});
  };
  ready_.push_back(std::move(inside));
  tasks_.push_back(
      make_aggregation(database_, goal.aggregate, groups.table, solutions.table, results, rule.statement));
  tasks_.back()->level = rule.level;

  group.push_back(goal.item_and_result[1]);
  rule.scan(results.table, group, traits.is_certain ? std::nullopt : std::optional(Sign::Holds));
}

}  // namespace credence::grounding
