// A formula as the alternative conjunctions that would make it known.
#pragma once

#include <vector>

#include "program/clause.hpp"

namespace credence {

struct Literal {
  Pattern pattern;
  bool is_negated = false;
  bool is_witness = false;  ///< it lies inside an Exists, of which each match is an alternative
  bool is_comparison =
      false;  ///< an Equal or Identical of two variables or constants, which is tested, not sought
};

using Conjunction = std::vector<Literal>;
using Alternatives = std::vector<Conjunction>;

/// Every way to pair a conjunction of each. Throws a limit error if they are too many or too long.
[[nodiscard]] Alternatives conjoin(const Alternatives& first, const Alternatives& second);

/// The disjunctive normal form of a nest of And, Or and Not. An Exists in it gives variables of its own.
[[nodiscard]] Alternatives conditions_of(const AtomSpace& space, PatternCompiler& compiler, AtomId formula);

/// A clause with these terms and nothing else.
[[nodiscard]] Clause clause_of(const Conjunction& conditions, Grade grade);

[[nodiscard]] inline bool is_comparison(const AtomSpace& space, AtomId atom) {
  if (space.type(atom) < Type::first_registered || space.children(atom).size() != 2) return false;
  const std::string_view type = space.type_name(space.type(atom));
  return (type == "Equal" || type == "Identical") && !space.has_evidence(atom);
}

[[nodiscard]] inline bool is_connective(const AtomSpace& space, AtomId atom) {
  const Type type = space.type(atom);
  const std::size_t arity = space.children(atom).size();
  return type == Type::Not ? arity == 1 : (type == Type::And || type == Type::Or) && arity > 0;
}

}  // namespace credence
