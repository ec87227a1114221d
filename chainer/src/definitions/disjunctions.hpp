// A rule with an Or or an Exists among its conditions is matched one alternative at a time, but it applies
// wherever any of them holds. So the alternatives that reach one conclusion are joined again into one
// condition.
#pragma once

#include <vector>

#include "search/findings.hpp"

namespace credence {

/// A rule's derivation of one conclusion, still with the inputs of one alternative, and the Or of all.
struct Disjunction {
  Derivation derivation;
  AtomId condition;
};

/// For the conclusions that several alternatives have reached since the last call.
[[nodiscard]] std::vector<Disjunction> join_alternatives(Findings& findings);

/// Derives the conclusion from the condition, if that is known.
Findings::Outcome derive_from(Findings& findings, const Disjunction& disjunction, InputPool& pool);

}  // namespace credence
