// Which clauses stay: those that save more bits than they cost, given the others.
#pragma once

#include "fit/joint_fit.hpp"
#include "search/clause_code.hpp"

namespace credence::theory {

/// The cost of a clause in a theory of `clauses`: its body and its weight. The gauge is free: where a clause
/// barely pays its gauges serve about equally well, and a choice among equals carries no information.
[[nodiscard]] double clause_bits(const ClauseCode& code, const Sample& sample, const Feature& feature,
                                 std::size_t clauses);

/// Starts from `clauses`, of which the first is the bias, and adds to them from the sample's columns. While
/// the search is still exploring, on small samples, a `strictness` below 1 lets a clause stay that pays only
/// that part of its cost.
[[nodiscard]] JointFit choose_clauses(const ClauseCode& code, const Sample& sample,
                                      std::span<const Clause> clauses, double strictness);

/// The same, or else a choice from nothing if that is shorter. An early clause can keep out a better one that
/// does much the same. It takes twice the time, so it is done only for a small relation.
[[nodiscard]] JointFit reconsider_clauses(const ClauseCode& code, const Sample& sample,
                                          std::span<const Clause> clauses, double strictness);

/// Replaces the estimates of the savings by measurements, and drops a clause that then fails to pay in full.
void confirm_clauses(const ClauseCode& code, const Sample& sample, JointFit& fit);

}  // namespace credence::theory
