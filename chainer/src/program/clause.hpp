// A rule in the form that both chainers run: terms to join, and a conclusion to build.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "credence/atomspace/join.hpp"
#include "credence/atomspace/variables.hpp"
#include "credence/rules/rule.hpp"

namespace credence {

/// What an atom must be to serve for a term.
struct Need {
  enum class Kind : std::uint8_t {
    Known,
    KnownFalse,  ///< known, and read as its complement
    Stated,      ///< it only has to be mentioned by a source, and is no premise
    Unasserted,  ///< the same, and without evidence
  };

  Grade grade = Grade::Final;
  Kind kind = Kind::Known;
  bool is_derivable = false;  ///< some rule may conclude such an atom

  [[nodiscard]] bool is_premise() const { return kind <= Kind::KnownFalse; }
};

/// A condition that two patterns stand for one atom, or for two.
struct Comparison {
  Pattern pair;
  bool wants_equal;

  [[nodiscard]] bool fails(const Bindings& bindings) const {
    if (!pair.root()->is_ground(bindings.bound)) return false;
    const auto value = [&](const Cell* side) {
      return side->kind == Cell::Kind::Variable ? bindings.values[side->slot()] : side->atom();
    };
    return (value(pair.root()->first_child()) == value(pair.root()->first_child()->next())) != wants_equal;
  }
};

struct Clause {
  RuleId rule{};
  Grade grade = Grade::Direct;
  AtomId statement = AtomId::none;    ///< the user's rule, which is the first input of its derivations
  bool negates_statement = false;     ///< its strength is read as 1 − s
  AtomId counterpart = AtomId::none;  ///< the user's rule for where the one condition fails
  bool is_alternative = false;        ///< an Or or an Exists among the conditions may be met in several ways
  std::vector<Conjunct> terms;
  std::vector<Need> needs;                  ///< by term
  std::vector<std::size_t> optional_rates;  ///< slots, for the last inputs
  std::vector<Comparison> comparisons;
  Pattern conclusion;

  std::vector<PatternVariable> variables;
  VariableSet typed = 0;
  VariableSet never_negated = 0;  ///< may not stand for a Not
  bool is_one_to_one = false;     ///< different variables stand for different atoms

  /// By side, the variables that can only stand for atoms that some stated link has on that side.
  std::array<VariableSet, 2> footed{};

  void add_term(Pattern pattern, Need need) {
    terms.push_back({std::move(pattern)});
    needs.push_back(need);
  }

  void set_variables(std::vector<PatternVariable> all) {
    variables = std::move(all);
    for (std::size_t slot = 0; slot < variables.size(); ++slot) {
      if (!variables[slot].types.empty()) typed |= only_variable(slot);
    }
  }

  /// The variables that the terms bind.
  [[nodiscard]] VariableSet bound_by_terms() const {
    VariableSet bound = 0;
    for (const Conjunct& term : terms) bound |= term.pattern.root()->variables;
    return bound;
  }

  [[nodiscard]] bool allows(const AtomSpace& space, const Bindings& bindings) const {
    for (VariableSet rest = (typed | never_negated) & bindings.bound; rest != 0; rest &= rest - 1) {
      const int slot = std::countr_zero(rest);
      const Type type = space.type(bindings.values[slot]);
      const std::vector<Type>& types = variables[slot].types;
      if (types.empty() ? type == Type::Not : std::ranges::find(types, type) == types.end()) return false;
    }
    for (VariableSet rest = is_one_to_one ? bindings.bound : 0; rest != 0; rest &= rest - 1) {
      const AtomId atom = bindings.values[std::countr_zero(rest)];
      for (VariableSet later = rest & (rest - 1); later != 0; later &= later - 1) {
        if (bindings.values[std::countr_zero(later)] == atom) return false;
      }
    }
    return std::ranges::none_of(comparisons,
                                [&](const Comparison& comparison) { return comparison.fails(bindings); });
  }
};

/// Adds the two forms of a clause that works on request: one for atoms that exist, one for questions.
inline void add_on_request(Clause clause, std::vector<Clause>& clauses) {
  clauses.push_back(clause);
  clauses.back().grade = Grade::Asked;
  clause.add_term(clause.conclusion,
                  {.kind = clause.grade == Grade::Final ? Need::Kind::Unasserted : Need::Kind::Stated});
  clauses.push_back(std::move(clause));
}

}  // namespace credence
