// Predicts each stated fact from all the others, so that `check` can list those that a theory expects least.
#pragma once

#include <vector>

#include "credence/atomspace/run_control.hpp"
#include "credence/theory/theories.hpp"

namespace credence::theory {

struct Expectation {
  AtomId atom;
  TruthValue estimate;  ///< by its relation's theory, with the fact hidden
};

/// In the order of their atoms. If `control` stops it, the facts so far.
[[nodiscard]] std::vector<Expectation> audit_facts(const Theories& theories, const RunControl& control);

}  // namespace credence::theory
