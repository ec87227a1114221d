// Compound classes, such as (A and not B) → (C or D), in the joint distribution of their set.
#pragma once

#include <optional>

#include "credence/rules/classes/joint_model.hpp"

namespace credence {

/// A link between nests of And, Or and Not, or one such nest, whose classes all lie in one set.
struct CompoundQuestion {
  AtomId atom;
  Type family;
  std::uint32_t set;
};

[[nodiscard]] std::optional<CompoundQuestion> read_compound(const classes::ClassSets& sets, AtomId atom);

/// Unknown where the condition cannot hold, or the formulas split into too many cases.
[[nodiscard]] classes::Estimate estimate_compound(const classes::ClassSets& sets,
                                                  const classes::JointModel& model,
                                                  const CompoundQuestion& question);

}  // namespace credence
