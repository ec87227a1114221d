// What it costs to name a body. The receiver has the facts that are not hidden, so a step that often follows
// the one before it is cheap to name, and so is a constant that has many facts.
#pragma once

#include <map>
#include <vector>

#include "credence/rules/theory/theory.hpp"
#include "theory/folds.hpp"

namespace credence::theory {

/// A prefix code. Any threads may use it.
class ClauseCode {
 public:
  explicit ClauseCode(const Folds& folds);

  /// Of a clause for that relation.
  [[nodiscard]] double body_bits(std::size_t relation, const Body& body) const;

 private:
  [[nodiscard]] double step_bits(Step head, Step previous, Step step) const;
  /// Of an entity at the start of `step`.
  [[nodiscard]] double constant_bits(Step step, Entity constant) const;

  const Folds& folds_;
  std::vector<std::map<Step, double>> followers_;  ///< by step: the share of each step that may come next
};

}  // namespace credence::theory
