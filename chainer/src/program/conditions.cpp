#include "program/conditions.hpp"

#include <fmt/core.h>

namespace credence {
namespace {

constexpr std::size_t most_alternatives = 1024;
constexpr std::size_t most_conditions = 1024;

void check_size(std::size_t size, std::size_t limit, const char* what) {
  if (size > limit) throw Error(Error::Kind::Limit, fmt::format("it has more than {} {}", limit, what));
}

Alternatives expand(const AtomSpace& space, PatternCompiler& compiler, AtomId formula, bool is_negated) {
  const Type type = space.type(formula);
  if (type == Type::Exists && !is_negated) {
    if (const std::optional<Binder> binder = as_binder(space, formula); binder && binder->body.size() == 1) {
      const std::size_t scope = compiler.enter(binder->declaration);
      Alternatives alternatives = expand(space, compiler, binder->body[0], false);
      compiler.leave(scope);
      for (Conjunction& conjunction : alternatives) {
        for (Literal& literal : conjunction) literal.is_witness = !literal.is_comparison;
      }
      return alternatives;
    }
  }
  if (!is_connective(space, formula)) {
    Literal literal{compiler.compile(formula), is_negated};
    literal.is_comparison = is_comparison(space, formula) && literal.pattern.cells().size() == 3;
    return {{std::move(literal)}};
  }
  if (type == Type::Not) return expand(space, compiler, space.children(formula)[0], !is_negated);

  const bool needs_all = (type == Type::And) != is_negated;
  Alternatives alternatives(needs_all ? 1 : 0);
  for (const AtomId member : space.children(formula)) {
    const Alternatives part = expand(space, compiler, member, is_negated);
    if (needs_all) {
      alternatives = conjoin(alternatives, part);
    } else {
      alternatives.insert(alternatives.end(), part.begin(), part.end());
      check_size(alternatives.size(), most_alternatives, "alternatives");
    }
  }
  return alternatives;
}

}  // namespace

Alternatives conjoin(const Alternatives& first, const Alternatives& second) {
  check_size(first.size() * second.size(), most_alternatives, "alternatives");
  Alternatives both;
  for (const Conjunction& left : first) {
    for (const Conjunction& right : second) {
      check_size(left.size() + right.size(), most_conditions, "conditions");
      both.push_back(left);
      both.back().insert(both.back().end(), right.begin(), right.end());
    }
  }
  return both;
}

Alternatives conditions_of(const AtomSpace& space, PatternCompiler& compiler, AtomId formula) {
  return expand(space, compiler, formula, false);
}

Clause clause_of(const Conjunction& conditions, Grade grade) {
  Clause clause;
  for (const Literal& literal : conditions) {
    if (literal.is_comparison) {
      clause.comparisons.push_back({literal.pattern, !literal.is_negated});
      continue;
    }
    const Cell* root = literal.pattern.root();
    const bool is_quantified =
        root->kind == Cell::Kind::Link && (root->type == Type::Exists || root->type == Type::ForAll);
    clause.add_term(literal.pattern, {is_quantified ? Grade::Asked : grade,
                                      literal.is_negated ? Need::Kind::KnownFalse : Need::Kind::Known});
    clause.terms.back().is_test = is_quantified;
  }
  return clause;
}

}  // namespace credence
