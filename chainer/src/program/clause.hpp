// A rule of PLN in the form that both chainers run: terms to join, and a conclusion to build.
#pragma once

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
    Stated,      ///< it only has to be mentioned by a source, and is no premise
    Unasserted,  ///< the same, and without evidence
  };

  Grade grade = Grade::Final;
  Kind kind = Kind::Known;
  bool is_derivable = false;  ///< some rule may conclude such an atom

  [[nodiscard]] bool is_premise() const { return kind == Kind::Known; }
};

struct Clause {
  RuleId rule{};
  Grade grade = Grade::Direct;
  std::vector<Conjunct> terms;
  std::vector<Need> needs;                  ///< by term
  std::vector<std::size_t> optional_rates;  ///< slots, for the last inputs
  Pattern conclusion;

  std::size_t variable_count = 0;  ///< different variables stand for different atoms
  VariableSet never_negated = 0;   ///< may not stand for a Not

  /// By side, the variables that can only stand for atoms that some stated link has on that side.
  std::array<VariableSet, 2> footed{};

  void add_term(Pattern pattern, Need need) {
    terms.push_back({std::move(pattern)});
    needs.push_back(need);
  }

  /// The variables that the terms bind.
  [[nodiscard]] VariableSet bound_by_terms() const {
    VariableSet bound = 0;
    for (const Conjunct& term : terms) bound |= term.pattern.root()->variables;
    return bound;
  }

  [[nodiscard]] bool allows(const AtomSpace& space, const Bindings& bindings) const {
    for (VariableSet rest = never_negated & bindings.bound; rest != 0; rest &= rest - 1) {
      if (space.type(bindings.values[std::countr_zero(rest)]) == Type::Not) return false;
    }
    for (VariableSet rest = bindings.bound; rest != 0; rest &= rest - 1) {
      const AtomId atom = bindings.values[std::countr_zero(rest)];
      for (VariableSet later = rest & (rest - 1); later != 0; later &= later - 1) {
        if (bindings.values[std::countr_zero(later)] == atom) return false;
      }
    }
    return true;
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
