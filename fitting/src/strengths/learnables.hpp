// The statements whose strengths are to be fitted: how each is found, stands in a ground program, and is
// written back.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "credence/rules/logic/values.hpp"
#include "strengths/parameters.hpp"

namespace credence::fitting {

struct Learnable {
  struct Head {
    AtomId atom = AtomId::none;
    AtomId fixed_chance = AtomId::none;  ///< of an alternative that is not fitted
  };

  AtomId stated = AtomId::none;
  /// Of a clause. Without it, the one head has the strength itself: it is a rate, a base rate or a fact.
  AtomId body = AtomId::none;
  std::vector<Head> heads;
  std::vector<AtomId> variables;  ///< those of `t(_, X)`, for each of whose values there is a parameter
  Parameter parameter;            ///< its outcomes are the heads that are fitted
  bool is_marked = false;         ///< by `t`, and not only by a confidence

  [[nodiscard]] bool is_clause() const { return body != AtomId::none; }
};

/// Whether a confidence makes this a prior. A strength of 0 or 1 does not vary.
[[nodiscard]] inline bool is_prior(TruthValue value) {
  return ground::Strength{value}.varies() && value.known();
}

/// For an atom that is stated with `value`. Nothing unless it is marked, or has a prior.
[[nodiscard]] std::optional<Learnable> read_learnable(const logic::Values& values, AtomId stated,
                                                      TruthValue value);

/// The clause with these chances for its fitted heads.
[[nodiscard]] AtomId clause_with(const logic::Values& values, const Learnable& learnable,
                                 std::span<const AtomId> chances);

/// The clause that has only this head, and no chance.
[[nodiscard]] AtomId clause_of(const logic::Values& values, const Learnable& learnable, AtomId head);

/// With `arguments` in place of its variables.
[[nodiscard]] Learnable instance_of(const logic::Values& values, Learnable learnable,
                                    std::span<const AtomId> arguments);

}  // namespace credence::fitting
