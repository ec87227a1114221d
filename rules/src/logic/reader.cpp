// Reading takes two passes. The first finds every head, so that the second can tell a call of the base's own
// predicate from one of a built-in or an unknown one.
#include "credence/rules/logic/reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "credence/atomspace/hash.hpp"
#include "credence/rules/formulas.hpp"
#include "credence/rules/logic/arithmetic.hpp"
#include "logic/application.hpp"
#include "logic/body_reader.hpp"
#include "logic/library.hpp"
#include "logic/narrower.hpp"
#include "logic/views.hpp"

namespace credence::logic {
namespace {

/// OpenCog runs atoms of these types, or matches them in ways of their own.
constexpr auto uninterpreted_types = std::to_array<std::string_view>(
    {"Always", "Bind", "Choice", "DefinedPredicate", "DefinedSchema", "ExecutionOutput", "Get", "Glob",
     "GroundedPredicate", "GroundedSchema", "LocalQuote", "Put", "Quote", "Satisfaction", "StrengthOf",
     "ConfidenceOf", "Unquote", "ValueOf"});

constexpr std::string_view unfitted =
    "a strength that is marked t(_) has no value yet; fit it with `learn strengths`, and load the file that "
    "this writes instead";

bool is_bare(const AtomSpace& space, const Term& term) {
  if (term.is_constant()) return is_bare_term(space, term.atom());
  const bool joins = term.is_link(Type::And) || term.is_link(Type::Or) || term.is_link(Type::Not);
  return term.is_variable() || term.is_link(Type::Lambda) ||
         (joins && std::ranges::all_of(term.parts, [&](const Term& part) { return is_bare(space, part); }));
}

bool is_denial(const AtomSpace& space, const Term& term) {
  return term.parts.size() == 1 && (term.type == Type::Not || is_named(space, term.type, "Absent"));
}

/// One thing that a statement concludes, before its conditions are read.
struct Consequence {
  Term head;
  Terms conditions;
  bool is_negated = false;
  std::uint32_t direction = 0;  ///< of an equivalence, from 1; each has coins of its own
  Terms chances;
  std::uint32_t alternative = 0;
};

/// A stated rule, taken apart.
struct Parsed {
  Parsed(const Values& values, AtomId stated) : space(values.space()), atom(stated), terms(values) {
    if (!is_cause()) {
      const bool is_link = !is_rule(space, atom) && links_compound_predicates(space, atom);
      const AtomId rule = is_link ? rule_of_link(values.space(), atom) : atom;
      if (rule != AtomId::none) split(terms.formula(rule), {}, true);
      return;
    }
    const Terms conditions{terms.formula(space.children(atom)[0])};
    const AtomId head = space.children(atom)[1];
    const bool is_disjunction = is_named(space, space.type(head), "AnnotatedDisjunction");
    Terms chances;
    for (const AtomId part : is_disjunction ? space.children(head) : std::span(&head, 1)) {
      const bool has_chance =
          is_named(space, space.type(part), "Annotated") && space.children(part).size() == 2;
      if (has_chance) chances.push_back(terms.data(space.children(part)[0]));
      conclude(values, terms.data(has_chance ? space.children(part)[1] : part),
               {.conditions = conditions, .alternative = static_cast<std::uint32_t>(consequences.size())});
    }
    if (chances.size() != consequences.size()) chances.clear();
    for (Consequence& consequence : consequences) consequence.chances = chances;
  }

  [[nodiscard]] bool is_cause() const { return space.type(atom) == Type::CausalRule; }

  /// Nested implications add to the conditions.
  void split(const Term& formula, Consequence given, bool is_whole) {
    const bool is_pair = formula.parts.size() == 2;
    const bool implies =
        is_pair && (formula.is_link(Type::Implication) || formula.is_link(Type::ImplicationScope));
    const bool equates = is_pair && formula.is_link(Type::Equivalence);
    const bool is_link =
        !is_whole && is_pair && is_bare(space, formula.parts[0]) && is_bare(space, formula.parts[1]);
    if (formula.is_link(Type::And) || (formula.is_link(Type::ForAll) && formula.parts.size() == 1)) {
      is_joint = is_joint || formula.parts.size() > 1;
      for (const Term& part : formula.parts) split(part, given, is_whole && formula.type == Type::ForAll);
    } else if ((implies || equates) && !is_link) {
      for (std::uint32_t side = 0; side < (equates ? 2 : 1); ++side) {
        Consequence inner = given;
        inner.conditions.push_back(formula.parts[side]);
        if (equates) inner.direction = ++directions;
        split(formula.parts[1 - side], std::move(inner), false);
      }
    } else {
      for (given.head = formula; is_denial(space, given.head); given.is_negated = !given.is_negated)
        given.head = Term(given.head.parts[0]);
      consequences.push_back(std::move(given));
    }
  }

  void conclude(const Values& values, const Term& head, Consequence given) {
    const Term link = values.opened(head);
    given.is_negated = link.is_link(Type::Not) && link.parts.size() == 1;
    given.head = given.is_negated ? link.parts[0] : head;
    consequences.push_back(std::move(given));
  }

  const AtomSpace& space;
  AtomId atom;
  TermReader terms;
  std::vector<Consequence> consequences;
  bool is_joint = false;
  std::uint32_t directions = 0;
};

class RuleReader {
 public:
  RuleReader(RuleSet& rules, const Rulebook& chosen, const Warn& warn, Purpose purpose)
      : rules_(rules),
        values_(rules.values()),
        space_(values_.space()),
        declarations_(rules.edit_declarations()),
        chosen_(chosen),
        warn_(warn),
        purpose_(purpose) {}

  void read(std::span<const AtomId> statements) {
    std::deque<Parsed> parsed;
    for (const AtomId statement : statements) {
      if (read_directive(statement)) continue;
      for (const Consequence& consequence : parsed.emplace_back(values_, statement).consequences)
        declarations_.defined.insert(tuple_of(values_, consequence.head).signature);
    }
    declarations_.defined.erase(falsehood_);
    for (Parsed& rule : parsed) add_statement(rule);

    for (const auto& [relation, statement] : functional_) {
      rules_.edit(relation).is_functional = true;
      if (rules_[relation].rules.empty() && !has_facts(space_, rules_[relation].signature))
        warn_(statement, fmt::format("this directive has no effect: nothing states or concludes {}",
                                     describe(space_, rules_[relation].signature)));
    }
    write_through_views(rules_, written_views_);
    read_through_views(rules_, 0);
    if (purpose_ == Purpose::Deduction) let_narrower_rules_decide(rules_);
    for (std::size_t id = 0, limit = rules_.size(); id < limit; ++id)
      keep_values_apart(static_cast<RelationId>(id));
    add_mirrored_rules();
  }

 private:
  /// The list of the questions or the observations, if the atom is one.
  Directives* directives_of(Type type) {
    if (is_named(space_, type, "Question")) return &declarations_.questions;
    return is_named(space_, type, "Observation") ? &declarations_.observations : nullptr;
  }

  bool read_directive(AtomId statement) {
    const std::span<const AtomId> parts = space_.children(statement);
    if (space_.type(statement) == Type::CausalRule) {
      Directives* directives = directives_of(space_.type(parts[1]));
      if (directives == nullptr || !space_.children(parts[0]).empty()) return false;
      directives->clauses.push_back(statement);
      return true;
    }
    if (!is_named(space_, space_.type(statement), "Directive")) return false;
    const std::optional<Compound> directive = values_.as_compound(Term::constant(parts[0]));
    for (const Term& argument : directive ? directive->arguments : Terms{})
      declare(statement, directive->name, argument);
    return true;
  }

  void declare(AtomId statement, std::string_view directive, const Term& argument) {
    const std::optional<Compound> term = values_.as_compound(argument);
    const Term list = values_.opened(argument);
    if (directive == "unknown" && term) {
      declarations_.unknown_fails = declarations_.unknown_fails || term->name == "fail";
    } else if (list.is_link(Type::List) || (term && term->name == ",")) {
      for (const Term& member : term ? term->arguments : list.parts) declare(statement, directive, member);
    } else if (const std::optional<Signature> signature = signature_indicated_by(values_, argument);
               signature && (directive == "dynamic" || (directive == "functional" && signature->arity > 0))) {
      declarations_.defined.insert(*signature);
      if (directive == "functional") functional_.emplace_back(rules_.relation(*signature), statement);
    } else {
      warn_(statement,
            "this directive has no effect: it takes a predicate and its number of arguments, such as "
            "lives_in/2");
    }
  }

  /// Each cause is a rule of its own, and all the other statements are revised into one.
  void add_statement(Parsed& parsed) {
    if (const std::string type = uninterpreted_type_in(space_, parsed.atom);
        !type.empty() && !parsed.is_cause())
      warn_(parsed.atom, fmt::format("this rule uses {}, which is not interpreted: no code is run, so it "
                                     "matches only a fact that is written the same way",
                                     type));

    std::uint64_t key = space_.hash(parsed.atom);
    const std::vector<Statement> statements = space_.statements(parsed.atom);
    const bool has_causes =
        std::ranges::any_of(statements, [](const Statement& one) { return one.cause != 0; });
    TruthValue revised = has_causes ? TruthValue{} : space_.evidence(parsed.atom);
    for (const Statement& statement : has_causes ? statements : std::vector<Statement>()) {
      if (statement.cause != 0) add_rules(parsed, statement.value, key = mix_hash(key, 1), statement.cause);
      if (statement.cause == 0 && statement.value.known()) revised = revise(revised, statement.value);
    }
    if (revised.known()) add_rules(parsed, revised, space_.hash(parsed.atom), statements.front().line);
  }

  void add_rules(Parsed& parsed, TruthValue strength, std::uint64_t key, std::uint32_t place) {
    std::size_t unsafe = 0;
    std::string_view loose_name;
    for (const Consequence& consequence : parsed.consequences) {
      const bool equates = consequence.direction != 0;
      Rule rule{.concludes = true,
                .is_rate = !parsed.is_cause(),
                .prevents = consequence.is_negated,
                .place = place,
                .strength = strength,
                .chances = consequence.chances,
                .alternative = consequence.alternative,
                .key = mix_hash(key, consequence.direction),
                .shares_coins = parsed.consequences.size() > 1 && (!equates || parsed.is_joint)};
      // Both sides of an equivalence are taken to have one base rate.
      if (equates) rule.strength.strength = scalar::conditional_of(1.0, 1.0, strength.strength);
      // A rate of 0 says "never". Of an And, it does not say which member fails.
      if (rule.is_rate && strength.strength == 0 && !equates && !parsed.is_joint) {
        rule.prevents = !rule.prevents;
        rule.strength.strength = 1;
      }
      set_head(rule, consequence.head);
      const bool is_directive = rule.relation == declarations_.questions.derived ||
                                rule.relation == declarations_.observations.derived;
      if (!is_directive &&
          chosen_.choice(id_of(equates ? WorldsRule::Equivalence : WorldsRule::Instantiation)) ==
              Rulebook::Choice::Off)
        continue;

      if (const std::optional<VariableId> loose = add_rule(parsed, rule, consequence.conditions)) {
        ++unsafe;
        loose_name = space_.name(parsed.terms.variables()[*loose].atom);
      } else if (equates) {
        // Where one side is known to fail, the other is known too, though nothing speaks for it.
        Terms conditions = consequence.conditions;
        conditions.back() = Term::link(Type::Not, {conditions.back()});
        add_rule(parsed,
                 {.relation = rule.relation,
                  .arguments = rule.arguments,
                  .concludes = true,
                  .strength = {0, strength.count},
                  .key = mix_hash(rule.key, 1)},
                 conditions);
      }
    }
    if (unsafe == 0) return;
    warn_(parsed.atom,
          fmt::format("{} will not fire: no condition binds its variable \"{}\"",
                      unsafe < parsed.consequences.size() ? "part of this rule" : "this rule", loose_name));
  }

  void set_head(Rule& rule, const Term& head) {
    Tuple tuple = tuple_of(values_, head);
    rule.arguments = std::move(tuple.arguments);
    if (Directives* directives = directives_of(tuple.signature.type)) {
      if (!directives->derived) directives->derived = rules_.add_auxiliary(1);
      rule.relation = *directives->derived;
      rule.arguments = {head};
    } else if (tuple.signature == falsehood_) {
      rule.relation = violation();
      rule.is_rate = false;
    } else if (tuple.signature.is_view()) {
      if (!written_views_.contains(tuple.signature))
        written_views_[tuple.signature] = rules_.add_relation(tuple.signature);
      rule.relation = written_views_[tuple.signature];
    } else {
      rule.relation = rules_.relation(tuple.signature);
    }
  }

  /// A clause may leave a variable for its caller to bind. In any other rule that is a slip: it is not added,
  /// and the variable is returned.
  std::optional<VariableId> add_rule(Parsed& parsed, Rule rule, const Terms& conditions) {
    Terms all = rule.arguments;
    BodyReader(rules_, library_, parsed.terms, parsed.is_cause() ? Dialect::ProbLog : Dialect::Atomese,
               parsed.atom)
        .read(rule, conditions);
    if (std::ranges::any_of(rule.chances,
                            [&](const Term& chance) { return is_to_be_fitted(values_, chance); })) {
      rule.body.insert(rule.body.begin(), {.kind = Goal::Kind::Refused, .refusal = std::string(unfitted)});
      rule.chances.clear();
    }
    const std::optional<VariableId> loose =
        parsed.is_cause() || conditions.empty() || purpose_ == Purpose::Abduction ? std::nullopt
                                                                                  : unbound_variable(rule);
    if (loose)
      return parsed.terms.variables()[*loose].atom != AtomId::none ? loose : variables_of(all).front().id;

    // Rules that share coins differ in their heads alone, so the body comes first.
    all.clear();
    for (const Goal& goal : rule.body) {
      if (goal.is_joined() || (goal.kind == Goal::Kind::Builtin && parsed.is_cause()))
        all.insert(all.end(), goal.arguments.begin(), goal.arguments.end());
      if (goal.kind == Goal::Kind::Aggregate) all.push_back(goal.item_and_result[1]);
    }
    if (parsed.is_cause() || conditions.empty()) {
      for (const Consequence& consequence : parsed.consequences) all.push_back(consequence.head);
    }
    rule.instance = variables_of(all);
    rule.has_sole_condition =
        std::ranges::count_if(rule.body, &Goal::has_relation) == 1 && rule.body[0].kind == Goal::Kind::Holds;
    rules_.add(std::move(rule));
    return std::nullopt;
  }

  RelationId violation() {
    if (!declarations_.violation) declarations_.violation = rules_.add_auxiliary(0);
    return *declarations_.violation;
  }

  /// The stated values of a functional relation are one choice. Those that rules give need a constraint.
  void keep_values_apart(RelationId relation) {
    if (!rules_[relation].is_functional || rules_[relation].rules.empty()) return;
    const std::uint32_t arity = rules_[relation].signature.arity;
    const Goal first{.relation = relation, .arguments = numbered_variables(arity)};
    Goal second = first;
    second.arguments.back() = Term::variable(arity);
    const Goal ordered{.kind = Goal::Kind::Builtin,
                       .arguments = {first.arguments.back(), second.arguments.back()},
                       .builtin = find_builtin("@<", 2)};
    rules_.add({.relation = violation(), .body = {first, second, ordered}, .variable_count = arity + 1});
  }

  /// A question may ask for either order of an unordered pair.
  void add_mirrored_rules() {
    for (std::size_t place = 0, limit = rules_.own_rules().size(); place < limit; ++place) {
      if (rules_[rules_.own_rules()[place].relation].signature.form != Signature::Form::Symmetric) continue;
      Rule mirrored = rules_.own_rules()[place];
      std::swap(mirrored.arguments[0], mirrored.arguments[1]);
      rules_.add(std::move(mirrored));
    }
  }

  RuleSet& rules_;
  const Values& values_;
  AtomSpace& space_;
  Declarations& declarations_;
  const Rulebook& chosen_;
  const Warn& warn_;
  Purpose purpose_;
  Library library_{rules_};
  std::vector<std::pair<RelationId, AtomId>> functional_;  ///< each with its directive
  std::map<Signature, RelationId> written_views_;
  Signature falsehood_{Signature::Form::Predicate, Type::Evaluation,
                       space_.add_node(Type::Predicate, "false", Tier::Derived), 0};
};

}  // namespace

bool is_bare_term(const AtomSpace& space, AtomId atom) {
  const Type type = space.type(atom);
  if (space.is_node(atom) || type == Type::Lambda) return true;
  return (type == Type::And || type == Type::Or || type == Type::Not) &&
         std::ranges::all_of(space.children(atom), [&](AtomId part) { return is_bare_term(space, part); });
}

bool is_rule(const AtomSpace& space, AtomId atom) {
  const Type type = space.type(atom);
  const std::span<const AtomId> parts = space.children(atom);
  if (type == Type::ForAll || type == Type::ImplicationScope) return true;
  if (type == Type::CausalRule) return parts.size() == 2;
  if (type != Type::Implication && type != Type::Equivalence)
    return parts.size() == 1 && is_named(space, type, "Directive");
  return as_binder(space, atom) || has_free_variables(space, atom) ||
         !std::ranges::all_of(parts, [&](AtomId part) { return is_bare_term(space, part); });
}

bool is_formula(const AtomSpace& space, AtomId atom) {
  return !space.children(atom).empty() && is_logical(space, space.type(atom));
}

void read_rules(RuleSet& rules, std::span<const AtomId> statements, const Rulebook& chosen, const Warn& warn,
                Purpose purpose) {
  if (!statements.empty()) RuleReader(rules, chosen, warn, purpose).read(statements);
}

std::vector<AtomId> variables_of_rule(const Values& values, AtomId statement) {
  const Parsed parsed(values, statement);
  std::vector<AtomId> names;
  for (const PatternVariable& variable : parsed.terms.variables()) names.push_back(variable.atom);
  return names;
}

Question read_question(RuleSet& rules, AtomId atom, AtomId clause) {
  TermReader terms(rules.values());
  Question question{atom, terms.data(atom)};
  for (const PatternVariable& variable : terms.variables()) question.variables.push_back(variable.atom);

  const std::size_t first_new = rules.size();
  Rule rule{.arguments = variables_of({question.term})};
  Library library(rules);
  const Dialect dialect = clause != AtomId::none ? Dialect::ProbLog : Dialect::Atomese;
  BodyReader(rules, library, terms, dialect, clause).read(rule, {terms.formula(atom)});

  if (!applies_compound_predicate(rules.values().space(), atom) && rule.body.size() == 1 &&
      rule.body[0].kind == Goal::Kind::Holds && rules[rule.body[0].relation].signature.holds_atoms() &&
      !is_formula(rules.values().space(), atom)) {
    question.relation = rule.body[0].relation;
    question.arguments = rule.body[0].arguments;
  } else {
    question.relation = rule.relation = rules.add_auxiliary(rule.arguments.size());
    question.arguments = rule.arguments;
    rules.edit(rule.relation).is_question = true;
    rules.add(std::move(rule));
  }
  read_through_views(rules, first_new);
  return question;
}

std::string uninterpreted_type_in(const AtomSpace& space, AtomId atom) {
  const std::string_view name = space.type_name(space.type(atom));
  if (std::ranges::count(uninterpreted_types, name) > 0) return std::string(name);
  for (const AtomId part : space.children(atom)) {
    if (std::string inside = uninterpreted_type_in(space, part); !inside.empty()) return inside;
  }
  return "";
}

}  // namespace credence::logic
