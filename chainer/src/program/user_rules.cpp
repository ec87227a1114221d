#include "program/user_rules.hpp"

#include <fmt/core.h>

#include <utility>

#include "credence/rules/formulas.hpp"
#include "program/conditions.hpp"
#include "program/pattern_index.hpp"

namespace credence {
namespace {

class RuleReader {
 public:
  RuleReader(const AtomSpace& space, AtomId statement)
      : space_(space), compiler_(space), statement_(statement) {}

  /// Gives each clause its consequence and conditions. Nested implications add to the conditions.
  void read(AtomId formula, const Alternatives& conditions, bool by_equivalence) {
    const std::optional<Binder> binder = as_binder(space_, formula);
    const std::span<const AtomId> parts = binder ? binder->body : space_.children(formula);
    const Type type = space_.type(formula);
    const bool implies = (type == Type::Implication || type == Type::ImplicationScope) && parts.size() == 2;
    const bool equates = type == Type::Equivalence && parts.size() == 2;
    const bool gathers = type == Type::And || (type == Type::ForAll && parts.size() == 1);
    if (!implies && !equates && !gathers) return conclude(formula, conditions, by_equivalence);

    const std::size_t scope = compiler_.enter(binder ? binder->declaration : AtomId::none);
    const auto given = [&](AtomId condition) {
      return conjoin(conditions, conditions_of(space_, compiler_, condition));
    };
    if (gathers) {
      is_joint_ = is_joint_ || type == Type::And;
      for (const AtomId part : parts) read(part, conditions, by_equivalence);
    } else {
      read(parts[1], given(parts[0]), by_equivalence || equates);
      if (equates) read(parts[0], given(parts[1]), true);
    }
    compiler_.leave(scope);
  }

  std::string finish(const Rulebook& rules, std::vector<Clause>& clauses) {
    std::string problem;
    for (Clause& clause : clauses_) {
      if (rules.choice(clause.rule) == Rulebook::Choice::Off) continue;
      clause.set_variables(compiler_.variables());
      VariableSet unbound = clause.conclusion.root()->variables;
      for (const Comparison& comparison : clause.comparisons) unbound |= comparison.pair.root()->variables;
      unbound &= ~clause.bound_by_terms();
      if (clause.terms.empty() && clause.comparisons.empty() && unbound != 0) {
        add_on_request(std::move(clause), clauses);
      } else if (unbound != 0) {
        problem = fmt::format("no condition binds its variable \"{}\"",
                              space_.name(clause.variables[std::countr_zero(unbound)].atom));
      } else {
        clauses.push_back(std::move(clause));
      }
    }
    return problem;
  }

 private:
  void conclude(AtomId consequence, const Alternatives& conditions, bool by_equivalence) {
    using namespace scalar;
    bool is_denied = false;
    for (; space_.type(consequence) == Type::Not && is_connective(space_, consequence);
         is_denied = !is_denied) {
      consequence = space_.children(consequence)[0];
    }
    // A rule of strength 0 is no support at all: it says "never". Of an And, it does not say which member
    // fails.
    const bool is_never = space_.evidence(statement_).strength == 0 && !by_equivalence && !is_joint_ &&
                          !conditions.front().empty();
    is_denied = is_denied != is_never;
    const RuleId affirming = by_equivalence ? id_of<EquivalenceInstantiation>() : id_of<Instantiation>();
    const RuleId denying =
        by_equivalence ? id_of<Denial<EquivalenceInstantiation>>() : id_of<Denial<Instantiation>>();
    const Pattern conclusion = compiler_.compile(consequence);
    for (const Conjunction& conjunction : conditions) {
      Clause& clause = clauses_.emplace_back(clause_of(conjunction, Grade::Final));
      clause.rule = is_denied ? denying : affirming;
      clause.statement = statement_;
      clause.negates_statement = is_never;
      clause.is_alternative = (conditions.size() > 1 && !clause.terms.empty()) ||
                              std::ranges::any_of(conjunction, &Literal::is_witness);
      clause.conclusion = conclusion;
    }
  }

  const AtomSpace& space_;
  PatternCompiler compiler_;
  AtomId statement_;
  bool is_joint_ = false;
  std::vector<Clause> clauses_;
};

}  // namespace

bool is_user_rule(const AtomSpace& space, AtomId atom) {
  const Type type = space.type(atom);
  if (type == Type::ForAll || type == Type::ImplicationScope) return true;
  if (type != Type::Implication && type != Type::Equivalence) return false;
  // Between closed formulas it is a plain link, unless its consequence is a rule in turn.
  const std::span<const AtomId> parts = space.children(atom);
  return as_binder(space, atom) || has_free_variables(space, atom) ||
         (type == Type::Implication && parts.size() == 2 && is_user_rule(space, parts[1]));
}

void join_opposite_cases(const AtomSpace& space, const Rulebook& rules, std::vector<Clause>& clauses) {
  constexpr RuleId by_cases = scalar::id_of<scalar::InstantiationByCases>();
  if (rules.choice(by_cases) == Rulebook::Choice::Off) return;
  const auto is_case = [&](const Clause& clause, Need::Kind kind) {
    const RuleId plain = clause.negates_statement ? scalar::id_of<scalar::Denial<scalar::Instantiation>>()
                                                  : scalar::id_of<scalar::Instantiation>();
    return clause.rule == plain && clause.needs.size() == 1 && clause.needs[0].kind == kind &&
           clause.comparisons.empty();
  };
  PatternIndex<Clause*> negative;
  for (Clause& clause : clauses) {
    if (is_case(clause, Need::Kind::KnownFalse)) negative.add(space, clause.conclusion.root(), &clause);
  }
  for (Clause& clause : clauses) {
    negative.visit(space, clause.conclusion.root(), [&](Clause* other) {
      if (!is_case(clause, Need::Kind::Known) || other->statement == AtomId::none ||
          other->conclusion != clause.conclusion || other->terms[0].pattern != clause.terms[0].pattern ||
          !std::ranges::equal(clause.variables, other->variables, {}, &PatternVariable::types,
                              &PatternVariable::types))
        return;
      clause.rule = by_cases;
      clause.negates_statement = false;
      clause.counterpart = std::exchange(other->statement, AtomId::none);
    });
  }
  std::erase_if(clauses, [&](const Clause& clause) {
    return is_case(clause, Need::Kind::KnownFalse) && clause.statement == AtomId::none;
  });
}

std::string compile_user_rule(const AtomSpace& space, const Rulebook& rules, AtomId statement,
                              std::vector<Clause>& clauses) {
  try {
    RuleReader reader(space, statement);
    reader.read(statement, Alternatives(1), false);
    return reader.finish(rules, clauses);
  } catch (const Error& limit) {
    return limit.message();
  }
}

}  // namespace credence
