// A formula with variables, and the joins that find its known instances.
#pragma once

#include <vector>

#include "program/conditions.hpp"
#include "search/findings.hpp"

namespace credence {

[[nodiscard]] inline bool is_implication(const AtomSpace& space, AtomId atom) {
  return space.type(atom) == Type::Implication && space.children(atom).size() == 2;
}

class OpenFormula {
 public:
  /// Throws a limit error if it has too many variables or alternatives.
  OpenFormula(const Program& program, AtomId declaration, AtomId body);

  [[nodiscard]] const std::vector<Clause>& clauses() const { return clauses_; }

  /// Adds the instances to the space, and returns them by id. Past `most`, the budget is spent.
  [[nodiscard]] std::vector<AtomId> instances(Findings& findings, const RunControl& control,
                                              std::size_t most) const;

 private:
  Pattern body_;
  std::vector<Clause> clauses_;
};

}  // namespace credence
