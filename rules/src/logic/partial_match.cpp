// A backtracking search that takes the most constrained goal first.
#include "credence/rules/logic/partial_match.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace credence::logic {
namespace {

std::vector<const Goal*> with_body_of(const Rule& rule, std::vector<const Goal*> goals) {
  for (const Goal& goal : rule.body) goals.push_back(&goal);
  return goals;
}

}  // namespace

PartialMatcher::PartialMatcher(const RuleSet& rules, const Rule& rule, std::span<const AtomId> names)
    : rules_(rules),
      values_(rules.values()),
      rule_(rule),
      names_(names.begin(), names.end()),
      registers_(rule.variable_count, AtomId::none) {
  names_.resize(rule.variable_count, AtomId::none);
  for (std::size_t variable = 0; variable < names_.size(); ++variable) {
    if (names_[variable] != AtomId::none) continue;
    names_[variable] =
        values_.space().add_node(Type::Variable, fmt::format("${}", variable + 1), Tier::Derived);
  }
}

void PartialMatcher::match(AtomId head) {
  values_.match(term_of(rules_[rule_.relation].signature, rule_.arguments), values_.canonical(head),
                registers_, [&] { extend(with_body_of(rule_, {})); });
}

void PartialMatcher::bind_head(std::span<const Term> arguments, std::size_t place) {
  if (place == arguments.size()) return extend(with_body_of(rule_, {}));
  if (!arguments[place].is_constant()) return bind_head(arguments, place + 1);
  values_.match(rule_.arguments[place], arguments[place].atom(), registers_,
                [&] { bind_head(arguments, place + 1); });
}

void PartialMatcher::extend(Goals goals) {
  ++steps_;
  if (gives_up()) return;
  const auto next = std::ranges::min_element(goals, {}, [&](const Goal* goal) { return turn_of(*goal); });
  const Turn turn = next == goals.end() ? Turn::Never : turn_of(**next);
  if (turn == Turn::Never) return visit(goals);

  const Goal& goal = **next;
  goals.erase(next);
  if (turn == Turn::Test) return test(goal, goals);
  if (turn != Turn::Branch) return join(goal, goals);
  // The parts of one statement share its variables.
  for (const Rule* alternative : rules_[goal.relation].rules) extend(with_body_of(*alternative, goals));
}

PartialMatcher::Turn PartialMatcher::turn_of(const Goal& goal) const {
  if (goal.kind == Goal::Kind::Builtin)
    return mode_of(goal) != nullptr || is_assignment(goal) ? Turn::Test : Turn::Never;
  if (!goal.is_joined() || rules_[goal.relation].is_library) return Turn::Never;
  if (rules_[goal.relation].signature.form == Signature::Form::Auxiliary) return Turn::Branch;
  const auto ground =
      std::ranges::count_if(goal.arguments, [&](const Term& term) { return is_ground(term); });
  return ground == std::ssize(goal.arguments) ? Turn::Check : ground > 0 ? Turn::Join : Turn::Scan;
}

bool PartialMatcher::is_ground(const Term& term) const {
  bool all_bound = true;
  for_each_variable(term, [&](VariableId variable) { all_bound &= registers_[variable] != AtomId::none; });
  return all_bound;
}

const Builtin* PartialMatcher::mode_of(const Goal& goal) const {
  const auto is_given = [&](char mode, const Term& term) { return mode == '-' || is_ground(term); };
  const auto found = std::ranges::find_if(goal.builtin, [&](const Builtin& builtin) {
    return std::ranges::equal(builtin.mode, goal.arguments, is_given);
  });
  return found != goal.builtin.end() ? &*found : nullptr;
}

bool PartialMatcher::is_assignment(const Goal& goal) const {
  return goal.builtin[0].kind == Builtin::Kind::Unify &&
         is_ground(goal.arguments[0]) != is_ground(goal.arguments[1]);
}

void PartialMatcher::test(const Goal& goal, const Goals& rest) {
  if (is_assignment(goal)) {
    const std::size_t value = is_ground(goal.arguments[0]) ? 0 : 1;
    return values_.match(goal.arguments[1 - value], values_.build(goal.arguments[value], registers_),
                         registers_, [&] { extend(rest); });
  }
  const Builtin& builtin = *mode_of(goal);
  bool holds = false;
  try {
    builtin.run({values_, goal.arguments, registers_, [&] {
                   holds = true;
                   extend(rest);
                   return !gives_up();
                 }});
  } catch (const Error&) {
    // Out of their written order, goals may meet values of a type that they would never see. A later error is
    // not theirs.
    if (holds) throw;
  }
  // A failed comparison, such as 12 >= 18, is a goal that is unmet. Two names that differ are just no match.
  if (!holds && builtin.kind == Builtin::Kind::Computed && !builtin.name.starts_with('$'))
    go_without(goal, false, rest);
}

void PartialMatcher::join(const Goal& goal, const Goals& rest) {
  const Term term = term_of(rules_[goal.relation].signature, goal.arguments);
  bool was_met = false;
  for (const AtomId atom : candidates(goal, instance_of(term))) {
    if (gives_up()) break;
    met_.push_back({&goal, atom});
    values_.match(term, values_.canonical(atom), registers_, [&] {
      was_met = true;
      extend(rest);
    });
    met_.pop_back();
  }
  go_without(goal, was_met, rest);
}

void PartialMatcher::go_without(const Goal& goal, bool was_met, const Goals& rest) {
  if (!may_go_without(goal, was_met)) return;
  missing_.push_back(&goal);
  extend(rest);
  missing_.pop_back();
}

AtomId PartialMatcher::instance_of(const Term& term) const {
  std::vector<AtomId> values = registers_;
  for (std::size_t variable = 0; variable < values.size(); ++variable) {
    if (values[variable] == AtomId::none) values[variable] = names_[variable];
  }
  return values_.build(term, values);
}

AtomId PartialMatcher::instance_of(const Goal& goal) const {
  if (goal.has_relation()) return instance_of(term_of(rules_[goal.relation].signature, goal.arguments));
  return values_.compound(goal.builtin[0].name,
                          values_.space().children(instance_of(Term::list(goal.arguments))));
}

}  // namespace credence::logic
