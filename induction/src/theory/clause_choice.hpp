// Which clauses stay: those that save more bits than they cost, given the others.
#pragma once

#include "theory/clause_code.hpp"
#include "theory/joint_fit.hpp"

namespace credence::theory {

/// The cost of a clause: its body, its gauge, and its weight to the precision that the sample supports.
[[nodiscard]] double clause_bits(const ClauseCode& code, const Sample& sample, const Column& column,
                                 Gauge gauge);

/// Starts from `clauses`, of which the first is the bias, and adds to them from the sample's columns. While
/// the search is still exploring, on small samples, a `strictness` below 1 lets a clause stay that pays only
/// that part of its cost.
[[nodiscard]] JointFit choose_clauses(const ClauseCode& code, const Sample& sample,
                                      std::span<const Clause> clauses, double strictness);

}  // namespace credence::theory
