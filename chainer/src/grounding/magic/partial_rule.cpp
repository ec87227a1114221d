// Whatever depends only on which variables are free is decided here, so that no join meets a free variable.
#include "grounding/magic/partial_rule.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace credence::grounding {

using logic::Builtin;
using logic::Term;
using logic::Terms;

bool PartialRule::unify(const Term& first, const Term& second) {
  std::vector<logic::Equation> equations;
  if (!substitution.unify(first, second, equations)) return false;
  for (auto& [pattern, value] : equations)
    steps.push_back({Step::Kind::Match, {std::move(pattern), std::move(value)}});
  return true;
}

logic::VariableId PartialRule::add_premise(Sign sign) {
  premises.push_back(substitution.add_variable());
  substitution.make_ground(premises.back());
  signs.push_back(sign);
  return premises.back().id;
}

void PartialRule::scan(const Table& table, const Terms& arguments, std::optional<Sign> sign) {
  Step step{Step::Kind::Scan, substitution.resolve(arguments), &table};
  for (const Term& argument : arguments) substitution.make_ground(argument);
  if (sign) step.event = add_premise(*sign);
  steps.push_back(std::move(step));
}

bool PartialRule::scan(const Table& table, const Shape& shape, const Terms& arguments,
                       std::optional<Sign> sign) {
  const Shaped fresh = with_new_variables(substitution, shape);
  if (!std::ranges::equal(fresh.shape, arguments,
                          [&](const Term& part, const Term& argument) { return unify(part, argument); }))
    return false;
  scan(table, fresh.slots, sign);
  return true;
}

void PartialRule::test_absence(const Table& table, const Terms& arguments, bool is_crisp) {
  steps.push_back({Step::Kind::Absent, substitution.resolve(arguments), &table});
  if (!is_crisp) steps.back().event = add_premise(Sign::Absent);
}

void PartialRule::refuse(std::string why) {
  steps.push_back({.kind = Step::Kind::Refuse, .refusal = std::move(why)});
}

bool PartialRule::call_builtin(const logic::Values& values, const logic::Goal& goal) {
  const Terms arguments = substitution.resolve(goal.arguments);
  const Builtin::Kind kind = goal.builtin[0].kind;
  if (kind == Builtin::Kind::Unify) return unify(arguments[0], arguments[1]);

  for (const Builtin& builtin : goal.builtin) {
    const auto fits = [&](char mode, const Term& argument) {
      return mode == '-' || substitution.is_ground(argument);
    };
    if (!std::ranges::equal(builtin.mode, arguments, fits)) continue;
    steps.push_back({.kind = Step::Kind::Builtin, .arguments = arguments, .builtin = &builtin});
    for (const Term& argument : arguments) substitution.make_ground(argument);
    // It is the one that has several solutions, and they come in the order of its last argument.
    if (builtin.name == "between") subproofs.push_back(arguments.back());
    return true;
  }

  switch (kind) {
    case Builtin::Kind::Differ:
    case Builtin::Kind::Same:
    case Builtin::Kind::NotSame:
      return compare(goal);
    case Builtin::Kind::Var:
      return arguments[0].is_variable();
    case Builtin::Kind::NonVar:
    case Builtin::Kind::Compound:
      return !arguments[0].is_variable();
    case Builtin::Kind::GroundOnly:
      return false;
    case Builtin::Kind::IsList:
      // As in ProbLog, a list may end in a free variable.
      if (arguments[0].kind != Term::Kind::Cons) return arguments[0].is_link(Type::List);
      return (arguments[0].parts[1].is_variable() && !substitution.is_ground(arguments[0].parts[1])) ||
             call_builtin(values, {.arguments = {arguments[0].parts[1]}, .builtin = goal.builtin});
    case Builtin::Kind::Length:
      return measure(values, goal);
    default:
      refuse(fmt::format("{}/{} is not supported on a free variable: nothing before it gives one a value",
                         goal.builtin[0].name, arguments.size()));
      return true;
  }
}

/// For `\=`, `==` and `\==` of terms with free variables.
bool PartialRule::compare(const logic::Goal& goal) {
  const Builtin::Kind kind = goal.builtin[0].kind;
  logic::Substitution trial = substitution;
  std::vector<logic::Equation> equations;
  bool may_be_equal = trial.unify(goal.arguments[0], goal.arguments[1], equations);
  // Terms are identical only if making them equal binds no free variable.
  for (const Term& variable :
       kind == Builtin::Kind::Differ ? Terms{} : logic::variables_of(substitution.resolve(goal.arguments))) {
    if (!substitution.is_ground(variable) &&
        (trial.resolve(variable) != variable || trial.is_ground(variable)))
      may_be_equal = false;
  }
  const bool wants_equal = kind == Builtin::Kind::Same;
  if (!may_be_equal || equations.empty()) return may_be_equal == wants_equal;

  Step step{wants_equal ? Step::Kind::Match : Step::Kind::Mismatch, {Term::list({}), Term::list({})}};
  for (auto& [pattern, value] : equations) {
    // A variable of one equation's pattern may be the value of the next.
    const bool is_known = substitution.is_ground(value);
    if (!is_known && !substitution.is_ground(pattern)) {
      refuse(
          fmt::format("{}/2 is not supported where both sides repeat a free variable", goal.builtin[0].name));
      return true;
    }
    step.arguments[is_known ? 0 : 1].parts.push_back(std::move(pattern));
    step.arguments[is_known ? 1 : 0].parts.push_back(std::move(value));
  }
  steps.push_back(std::move(step));
  return true;
}

/// For `length` of a list with free variables, or of a free variable.
bool PartialRule::measure(const logic::Values& values, const logic::Goal& goal) {
  constexpr double longest_made = 1024;
  const Terms arguments = substitution.resolve(goal.arguments);
  if (arguments[0].is_link(Type::List))
    return unify(arguments[1], Term::constant(values.atom_of(std::ssize(arguments[0].parts))));
  const std::optional<logic::Number> length =
      arguments[1].is_constant() ? values.number(arguments[1].atom()) : std::nullopt;
  if (!length || logic::as_double(*length) > longest_made) {
    refuse("length/2 makes a list of variables only for a small length that is written out");
    return true;
  }
  Terms members;
  while (static_cast<double>(members.size()) < logic::as_double(*length))
    members.push_back(substitution.add_variable());
  return static_cast<double>(members.size()) == logic::as_double(*length) &&
         unify(arguments[0], Term::list(std::move(members)));
}

Terms PartialRule::ground_variables(const Terms& terms) const {
  Terms variables = logic::variables_of(substitution.resolve(terms));
  std::erase_if(variables, [&](const Term& variable) { return !substitution.is_ground(variable); });
  return variables;
}

bool PartialRule::starts_with_all(const Terms& terms) const {
  if (steps.empty() || steps[0].kind != Step::Kind::Scan) return false;
  const Terms bound = logic::variables_of(steps[0].arguments);
  return std::ranges::all_of(logic::variables_of(substitution.resolve(terms)),
                             [&](const Term& variable) { return std::ranges::count(bound, variable) > 0; });
}

JoinRule PartialRule::join(DerivedTable& head, const Terms& arguments) const {
  return {.steps = steps,
          .variable_count = substitution.size(),
          .head = &head,
          .arguments = substitution.resolve(arguments),
          .negated = negated,
          .statement = statement};
}

}  // namespace credence::grounding
