// From the declarations of a rulebook to clauses: for each family of links, conditions to join and a
// conclusion to build.
#pragma once

#include <compare>
#include <optional>
#include <span>
#include <vector>

#include "credence/rules/logic/term.hpp"
#include "credence/rules/rulebook.hpp"

namespace credence {

class AtomSpace;

/// Which of the atoms that match a pattern meet a condition.
struct Need {
  enum class Kind : std::uint8_t {
    Known,
    Mentioned,   ///< a source only has to mention it, and it is no premise
    Unasserted,  ///< the same, and without evidence
  };

  Grade up_to = Grade::Asserted;
  Kind kind = Kind::Known;
  bool is_open = false;  ///< an unordered link that may have more members than the pattern names
  /// A part that has to stand first in some stated link, or else the rest of the clause is a dead end.
  std::optional<std::uint32_t> leads_on;

  [[nodiscard]] bool is_premise() const { return kind == Kind::Known; }
  friend auto operator<=>(const Need&, const Need&) = default;
};

struct Condition {
  logic::Term pattern;
  Need need;
  logic::VariableId atom = 0;  ///< takes the atom that matches
  bool is_derivable = false;   ///< some rule may conclude such an atom
};

struct Clause {
  RuleId rule{};
  Grade grade = Grade::Direct;
  std::vector<Condition> conditions;  ///< the rule's premises come first, in their order
  std::vector<logic::VariableId> optional_rates;
  logic::Term conclusion;

  std::uint32_t named_variables = 0;  ///< they come first, and stand for different atoms
  std::uint32_t variable_count = 0;
  std::optional<logic::VariableId> never_negated;  ///< may not stand for a Not

  /// Whether the values that its variables have so far may belong to a match.
  [[nodiscard]] bool allows(const AtomSpace& space, std::span<const AtomId> registers) const;
};

/// The clauses of every chosen rule that has patterns. Throws a usage error for a malformed declaration.
[[nodiscard]] std::vector<Clause> compile_declared_rules(AtomSpace& space, const Rulebook& rules);

}  // namespace credence
