#include "logic/body_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "credence/io/printable.hpp"
#include "credence/rules/logic/arithmetic.hpp"
#include "logic/library.hpp"

namespace credence::logic {
namespace {

/// Predicates of ProbLog and Prolog that we lack. Naming them tells their users more than "unknown" would.
constexpr auto lacking = std::to_array<std::string_view>({"!",
                                                          "=>",
                                                          "aggregate",
                                                          "all",
                                                          "all_or_none",
                                                          "assert",
                                                          "asserta",
                                                          "assertz",
                                                          "bagof",
                                                          "catch",
                                                          "clause",
                                                          "consult",
                                                          "convlist",
                                                          "cut",
                                                          "debugprint",
                                                          "error",
                                                          "exclude",
                                                          "foldl",
                                                          "format",
                                                          "include",
                                                          "maplist",
                                                          "nl",
                                                          "nocache",
                                                          "numbervars",
                                                          "once",
                                                          "partition",
                                                          "possible",
                                                          "print",
                                                          "retract",
                                                          "sample_uniform1",
                                                          "select_uniform",
                                                          "select_weighted",
                                                          "setof",
                                                          "subquery",
                                                          "subsumes_term",
                                                          "throw",
                                                          "write",
                                                          "writeln",
                                                          "writenl"});

const std::map<std::string_view, Aggregate> aggregates{
    {"sum", Aggregate::Sum}, {"min", Aggregate::Min}, {"max", Aggregate::Max}};

const std::map<std::string_view, std::string_view> atomese_comparisons{
    {"GreaterThan", ">"}, {"LessThan", "<"}, {"Equal", "="}, {"Identical", "="}};

Goal refusal(std::string why) { return {.kind = Goal::Kind::Refused, .refusal = std::move(why)}; }

Term negation_of(Term formula) { return Term::link(Type::Not, {std::move(formula)}); }

bool is_implication(const Term& term) { return term.is_link(Type::Implication) && term.parts.size() == 2; }

/// Atomese has no order of conditions, so each comes after those that can bind its variables.
int turn_of(const RuleSet& rules, const Goal& goal) {
  if (goal.is_joined()) return rules[goal.relation].signature.form == Signature::Form::Auxiliary ? 1 : 0;
  const bool binds = goal.kind == Goal::Kind::Builtin &&
                     (goal.builtin[0].kind == Builtin::Kind::Unify || goal.builtin[0].mode.starts_with('-'));
  return binds ? 2 : 3;
}

}  // namespace

void BodyReader::read(Rule& rule, const Terms& conditions) {
  Body body{.keeps_locals = dialect_ != Dialect::Atomese && !rule.is_strict()};
  for (const Terms* terms :
       std::initializer_list<const Terms*>{&conditions, &rule.arguments, &rule.chances}) {
    for (const Term& term : *terms)
      for_each_variable(term, [&](VariableId variable) { ++body.occurrences[variable]; });
  }
  for (const Term& condition : conditions) add_condition(body, condition);
  if (dialect_ == Dialect::Atomese) {
    std::ranges::stable_sort(body.goals, {}, [&](const Goal& goal) { return turn_of(rules_, goal); });
    add_type_checks(body);
    for (Term& argument : rule.arguments) argument = computed(body, argument);
  }
  rule.body = std::move(body.goals);
  rule.statement = statement_;
  rule.variable_count = static_cast<std::uint32_t>(terms_.variables().size());
}

void BodyReader::add_condition(Body& body, const Term& condition) {
  const Term link = values_.opened(condition);
  const auto is = [&](std::string_view name) { return is_named(space_, link.type, name); };
  const Type type = condition.is_constant() && link.type == Type::Exists ? Type::none : link.type;

  if (type == Type::And || is("SequentialAnd") || is("Present")) {
    for (const Term& part : link.parts) add_condition(body, part);
  } else if (type == Type::Or || type == Type::Exists || is("SequentialOr")) {
    body.goals.push_back(
        define(body.keeps_locals ? variables_of({link}) : shared_variables(body, link), link.parts));
  } else if (type == Type::Not && link.parts.size() == 1) {
    add_negation(body, link.parts[0]);
  } else if (type == Type::ForAll && link.parts.size() == 1) {
    add_for_all(body, link);
  } else if (is("Absent")) {
    for (const Term& part : link.parts) add_absent(body, part);
  } else if (is("$Known")) {
    add_known(body, link.parts[0]);
  } else if (!add_comparison(body, link)) {
    add_call(body, condition);
  }
}

void BodyReader::add_negation(Body& body, const Term& formula) {
  if (formula.is_link(Type::Not) && formula.parts.size() == 1) return add_condition(body, formula.parts[0]);
  if (formula.is_link(Type::And) || formula.is_link(Type::Or)) {
    Term dual = Term::link(formula.type == Type::And ? Type::Or : Type::And, {});
    std::ranges::transform(formula.parts, std::back_inserter(dual.parts), negation_of);
    return add_condition(body, dual);
  }
  Body inner{.occurrences = body.occurrences};
  add_condition(inner, formula);
  const bool is_test = std::ranges::none_of(inner.goals, &Goal::is_joined);
  if (is_test) return add_absent(body, formula);
  const bool is_one_goal = inner.goals.size() == 1 && inner.goals[0].kind == Goal::Kind::Holds;
  body.goals.push_back(is_one_goal ? inner.goals[0] : define(shared_variables(body, formula), {formula}));
  body.goals.back().kind = Goal::Kind::KnownFalse;
}

void BodyReader::add_absent(Body& body, const Term& formula) {
  Body inner{.occurrences = body.occurrences};
  add_condition(inner, formula);
  Goal* only = inner.goals.size() == 1 ? inner.goals.data() : nullptr;
  if (only != nullptr && only->kind == Goal::Kind::Builtin && only->builtin[0].kind == Builtin::Kind::Unify)
    return add_builtin(body, "\\=", only->arguments);
  if (only != nullptr && only->kind == Goal::Kind::Holds) {
    body.goals.push_back(std::move(*only));
  } else {
    // The goals have been read already, and reading them again would double the work at each level of
    // nesting.
    Rule rule{.arguments = shared_variables(body, formula),
              .body = std::move(inner.goals),
              .statement = statement_};
    if (dialect_ == Dialect::Atomese)
      std::ranges::stable_sort(rule.body, {}, [&](const Goal& goal) { return turn_of(rules_, goal); });
    rule.relation = rules_.add_auxiliary(rule.arguments.size());
    rule.variable_count = static_cast<std::uint32_t>(terms_.variables().size());
    body.goals.push_back({.relation = rule.relation, .arguments = rule.arguments});
    rules_.add(std::move(rule));
  }
  body.goals.back().kind = Goal::Kind::Absent;
}

void BodyReader::add_known(Body& body, const Term& formula) {
  const bool is_nest = formula.is_link(Type::And) || formula.is_link(Type::Or) || formula.is_link(Type::Not);
  if (is_nest || is_implication(formula)) {
    for (const Term& part : formula.parts) add_known(body, part);
    return;
  }
  Body inner{.occurrences = body.occurrences};
  add_condition(inner, formula);
  for (Goal& goal : inner.goals) {
    if (!goal.is_joined()) continue;
    goal.kind = Goal::Kind::Known;
    body.goals.push_back(std::move(goal));
  }
}

/// It holds where some instance is known, and no known one fails. An implication in it is the material one.
void BodyReader::add_for_all(Body& body, const Term& quantifier) {
  const Term& formula = quantifier.parts[0];
  const Terms shared = shared_variables(body, quantifier);
  const Term known = marked("$Known", {formula});
  body.goals.push_back(define(shared, {known}));
  if (!rules_[body.goals.back().relation].counts_instances)
    rules_.edit(body.goals.back().relation).counts_instances = true;
  const Term fails = is_implication(formula)
                         ? Term::link(Type::And, {formula.parts[0], negation_of(formula.parts[1])})
                         : negation_of(formula);
  body.goals.push_back(define(shared, {Term::link(Type::And, {known, fails})}, Goal::Kind::Absent));
}

bool BodyReader::add_comparison(Body& body, const Term& link) {
  if (link.kind != Term::Kind::Link || link.type < Type::first_registered || link.parts.size() != 2)
    return false;
  const auto found = atomese_comparisons.find(space_.type_name(link.type));
  if (found == atomese_comparisons.end() || is_defined(tuple_of(values_, link).signature)) return false;
  const bool computes = found->first == "Equal";
  add_builtin(body, found->second,
              computes ? Terms{computed(body, link.parts[0]), computed(body, link.parts[1])} : link.parts);
  return true;
}

void BodyReader::add_call(Body& body, const Term& term) {
  const bool is_problog = dialect_ != Dialect::Atomese;
  if (is_problog && term.is_variable())
    return body.goals.push_back(refusal("a goal that is a variable is not supported; write the goal out"));
  const std::optional<Compound> call = values_.as_compound(term);
  Tuple tuple = tuple_of(values_, term);
  // Within findall and the like, a goal without arguments was read as a name.
  if (is_problog && call && tuple.signature.form == Signature::Form::Node)
    tuple = tuple_of(values_, Term::constant(values_.compound(call->name, {})));

  if (call && (dialect_ == Dialect::Library || !is_defined(tuple.signature))) {
    const bool is_operator =
        call->name == "is" ||
        std::ispunct(static_cast<unsigned char>(call->name.empty() ? 'a' : call->name[0])) != 0;
    const bool may_be_builtin = !call->name.starts_with('$');
    if ((is_problog || is_operator) && may_be_builtin && add_control(body, *call)) return;
    if (may_be_builtin && (is_problog || !call->arguments.empty()) &&
        !find_builtin(call->name, call->arguments.size()).empty())
      return add_builtin(body, call->name, call->arguments);

    const AtomId node = tuple.signature.head;
    if (tuple.signature.arity == 0 && space_.has_evidence(node)) {
      tuple = tuple_of(values_, Term::constant(node));
    } else if (const std::optional<RelationId> listed = tuple.signature.form == Signature::Form::Predicate
                                                            ? library_.find(tuple.signature)
                                                            : std::nullopt) {
      return body.goals.push_back({.relation = *listed, .arguments = tuple.arguments});
    } else if (is_problog && std::ranges::count(lacking, call->name) > 0) {
      return body.goals.push_back(refusal(describe(space_, tuple.signature) + " is not supported"));
    } else if (is_problog && !rules_.declarations().unknown_fails) {
      const std::string name = describe(space_, tuple.signature);
      std::string remedy = fmt::format("if it may have no facts, add `:- dynamic({}).`", name);
      Signature other = tuple.signature;
      for (other.arity = 0; other.arity <= 2 * tuple.signature.arity + 1; ++other.arity) {
        if (is_defined(other)) remedy = "there is " + describe(space_, other);
      }
      return body.goals.push_back(refusal(fmt::format("unknown predicate {}; {}", name, remedy)));
    }
  }
  body.goals.push_back(
      {.relation = rules_.relation(tuple.signature), .arguments = std::move(tuple.arguments)});
}

bool BodyReader::add_control(Body& body, const Compound& call) {
  const auto& [name, arguments] = call;
  const auto is = [&](std::string_view wanted, std::size_t arity) {
    return call.name == wanted && call.arguments.size() == arity;
  };
  const std::optional<Compound> first = arguments.empty() ? std::nullopt : values_.as_compound(arguments[0]);

  if (is(",", 2) || is(";", 2)) {
    add_condition(body, marked(name == "," ? "SequentialAnd" : "SequentialOr", arguments));
  } else if (is("\\+", 1) || is("not", 1)) {
    add_absent(body, arguments[0]);
  } else if (is("forall", 2)) {
    add_absent(body, marked("SequentialAnd", {arguments[0], marked("Absent", {arguments[1]})}));
  } else if (is("->", 2)) {
    body.goals.push_back(refusal("if-then-else (->) is not supported; write `Test, Then ; \\+ Test, Else`"));
  } else if (is("findall", 3)) {
    add_aggregate(body, Aggregate::List, arguments[0], arguments[1], arguments[2]);
  } else if (is("aggregate_all", 3)) {
    if (first && first->name == "count" && first->arguments.empty()) {
      add_aggregate(body, Aggregate::Count, arguments[0], arguments[1], arguments[2]);
    } else if (first && first->arguments.size() == 1 && aggregates.contains(first->name)) {
      add_aggregate(body, aggregates.at(first->name), first->arguments[0], arguments[1], arguments[2]);
    } else {
      body.goals.push_back(refusal("aggregate_all/3 takes count, sum(X), min(X) or max(X)"));
    }
  } else if (is("call", 1)) {
    add_condition(body, arguments[0]);
  } else if (name == "call" && first) {
    Terms all = first->arguments;
    all.insert(all.end(), arguments.begin() + 1, arguments.end());
    const AtomId predicate = space_.add_node(Type::Predicate, first->name, Tier::Derived);
    add_condition(body,
                  Term::link(Type::Evaluation, {Term::constant(predicate), Term::list(std::move(all))}));
  } else if (name == "call") {
    body.goals.push_back(refusal("call/N of a variable is not supported; write the goal out"));
  } else {
    return false;
  }
  return true;
}

void BodyReader::add_aggregate(Body& body, Aggregate aggregate, const Term& item, const Term& goal,
                               const Term& result) {
  Goal& added = body.goals.emplace_back(define(variables_of({goal}), {goal}, Goal::Kind::Aggregate));
  added.aggregate = aggregate;
  added.item_and_result = {item, result};
}

void BodyReader::add_builtin(Body& body, std::string_view name, Terms arguments) {
  const std::span<const Builtin> modes = find_builtin(name, arguments.size());
  body.goals.push_back({.kind = Goal::Kind::Builtin, .arguments = std::move(arguments), .builtin = modes});
}

void BodyReader::add_type_checks(Body& body) {
  Terms joined;
  for (const Goal& goal : body.goals) {
    if (goal.is_joined()) joined.insert(joined.end(), goal.arguments.begin(), goal.arguments.end());
  }
  for (const Term& variable : variables_of(joined)) {
    Terms names;
    for (const Type type : terms_.variables()[variable.id].types)
      names.push_back(Term::constant(values_.name(space_.type_name(type))));
    if (!names.empty()) add_builtin(body, "$type", {variable, Term::list(std::move(names))});
  }
}

Goal BodyReader::define(Terms arguments, const Terms& alternatives, Goal::Kind kind) {
  Term formula = Term::list(alternatives);
  formula.id = static_cast<std::uint32_t>(dialect_);  // each dialect reads it in its own way
  if (const std::optional<RelationId> known = rules_.find_auxiliary(formula))
    return {.kind = kind, .relation = *known};

  const std::size_t variables = terms_.variables().size();
  const RelationId relation = rules_.add_auxiliary(arguments.size());
  for (std::uint32_t place = 0; place < alternatives.size(); ++place) {
    Rule rule{.relation = relation, .arguments = arguments, .place = place};
    read(rule, {alternatives[place]});
    rules_.add(std::move(rule));
  }
  // The parts of a statement share its variables, so only a part without any can serve another statement.
  if (variables_of(alternatives).empty() && terms_.variables().size() == variables)
    rules_.name_auxiliary(std::move(formula), relation);
  return {.kind = kind, .relation = relation, .arguments = std::move(arguments)};
}

Terms BodyReader::shared_variables(const Body& body, const Term& formula) {
  std::map<VariableId, std::size_t> inside;
  for_each_variable(formula, [&](VariableId variable) { ++inside[variable]; });
  Terms shared = variables_of({formula});
  std::erase_if(
      shared, [&](const Term& variable) { return body.occurrences.at(variable.id) == inside[variable.id]; });
  return shared;
}

/// The term, with a new variable in place of each Plus and the like.
Term BodyReader::computed(Body& body, const Term& term) {
  const Term link = values_.opened(term);
  if (link.kind == Term::Kind::Link && is_arithmetic(space_, link.type)) {
    Term result = terms_.add_variable();
    add_builtin(body, "$reduce", {result, term});
    return result;
  }
  Term rebuilt = term;
  for (Term& part : rebuilt.parts) part = computed(body, part);
  return rebuilt;
}

Term BodyReader::marked(std::string_view type, Terms parts) const {
  return Term::link(space_.add_type(type), std::move(parts));
}

bool BodyReader::is_defined(const Signature& signature) const {
  if (rules_.declarations().defined.contains(signature)) return true;
  // Finding out passes all the rules that mention the predicate.
  std::optional<bool>& known = rules_.known_to_be_defined(signature);
  return known ? *known : known.emplace(is_defined_by_atoms(signature));
}

bool BodyReader::is_defined_by_atoms(const Signature& signature) const {
  const std::set<Signature>& defined = rules_.declarations().defined;
  const Signature any_predicate{Signature::Form::AnyPredicate, Type::Evaluation, AtomId::none,
                                signature.arity + 1};
  if (has_facts(space_, signature)) return true;
  if (signature.form != Signature::Form::Predicate) return false;
  const auto is_held_by_fact = [&](AtomId atom) {
    return std::ranges::any_of(std::array{Side::First, Side::Later}, [&](Side side) {
      return std::ranges::any_of(space_.incoming(atom, side, Tier::Stated), [&](AtomId link) {
        return (space_.type(link) == Type::Not || space_.type(link) == Type::And) &&
               space_.has_evidence(link);
      });
    });
  };
  if (std::ranges::any_of(space_.incoming(signature.head, Side::First, Tier::Stated), is_held_by_fact))
    return true;
  // A link between predicates may conclude its facts.
  const auto links = space_.incoming(signature.head, Side::Later, Tier::Stated);
  const bool is_linked = std::ranges::any_of(links, [&](AtomId link) {
    return space_.type(link) == Type::Implication || space_.type(link) == Type::Equivalence;
  });
  return is_linked || (defined.contains(any_predicate) &&
                       find_builtin(space_.name(signature.head), signature.arity).empty());
}

}  // namespace credence::logic
