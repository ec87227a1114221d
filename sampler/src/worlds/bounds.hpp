// What best proofs tell of a value without any sampling.
#pragma once

#include <optional>
#include <vector>

#include "credence/exact/first_order.hpp"
#include "credence/rules/ground/best_proofs.hpp"
#include "credence/sampler/worlds.hpp"

namespace credence::worlds {

class Bounds {
 public:
  explicit Bounds(const ground::Schedule& schedule);

  /// Finds the best proof ahead of its use.
  void prove(ground::Literal literal) { static_cast<void>(proofs_.of(literal)); }
  /// The probability of the best proof, with its first-order count. For a negation it is the complement.
  [[nodiscard]] Estimate estimate_of(ground::Literal literal);
  /// A sampled probability, moved as far as a proof shows it to be wrong. So what is too rare to be met is
  /// not 0.
  [[nodiscard]] double corrected(ground::Literal literal, double probability);
  /// The value, with the doubt of the crisp strengths on its best proof added to 1 / count.
  [[nodiscard]] TruthValue doubted(ground::Literal literal, TruthValue value);

 private:
  [[nodiscard]] exact::Wire wire_of(ground::EventId root);

  const ground::Schedule& schedule_;
  ground::BestProofs proofs_;
  exact::Circuit circuit_;
  exact::FirstOrder first_order_;
  std::vector<std::optional<exact::Wire>> wires_;
};

/// Whether any strength of exactly 0 or 1 has a finite count.
[[nodiscard]] bool has_crisp_doubt(const ground::Program& program);

}  // namespace credence::worlds
