// Connectives and quantifiers, as expressions over the atoms that they hold.
#pragma once

#include <optional>
#include <vector>

#include "definitions/workshop.hpp"
#include "program/conditions.hpp"

namespace credence {

/// A formula with variables, and the joins that find its known instances.
class OpenFormula {
 public:
  /// Throws a limit error if it has too many variables or alternatives.
  OpenFormula(const Program& program, AtomId declaration, AtomId body);

  [[nodiscard]] const std::vector<Clause>& clauses() const { return clauses_; }

  /// Adds the instances to the space, and returns them in content order.
  [[nodiscard]] std::vector<AtomId> instances(Findings& findings, const RunControl& control) const;

 private:
  Pattern body_;
  std::vector<Clause> clauses_;
};

[[nodiscard]] std::optional<Defined> define_connective(const AtomSpace& space, Workshop& workshop,
                                                       AtomId atom);

[[nodiscard]] std::optional<Defined> define_quantifier(const AtomSpace& space, Workshop& workshop,
                                                       Type quantifier, std::span<const AtomId> instances);

}  // namespace credence
