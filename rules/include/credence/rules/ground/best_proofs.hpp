// The most probable proof of each event, by Knuth's generalisation of Dijkstra's algorithm.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "credence/rules/ground/schedule.hpp"

namespace credence::ground {

/// A tree of derivations. Its probability is the product of its coins, each as often as the tree uses it. A
/// negation counts as 1 less the best proof of what it denies, or as 1 if that lies in the same loop.
struct Proof {
  static constexpr std::uint32_t no_derivation = ~std::uint32_t{0};

  double cost = std::numeric_limits<double>::infinity();  ///< −ln of the probability, which may underflow
  /// The sum of 1 / count over its strengths of exactly 0 or 1. Without a proof, over those that rule one
  /// out.
  double doubt = 0;
  /// The last step, as a place in `Program::derivations`. Following these never leads in a circle, but
  /// through a negation. An outcome has none.
  std::uint32_t derivation = no_derivation;
  bool uses_outcome = false;
  /// Whether the event is at least as probable as this proof. Negation, Logistic events and a second outcome
  /// leave that unknown.
  bool is_bound = true;

  [[nodiscard]] bool exists() const { return std::isfinite(cost); }
  [[nodiscard]] double probability() const { return std::exp(-cost); }
};

/// Finds proofs as they are asked for, and reads a strength only then. Of equally probable proofs it takes
/// the one with the least doubt.
class BestProofs {
 public:
  explicit BestProofs(const Schedule& schedule);

  [[nodiscard]] Proof of(Literal literal);
  /// The best proof that ends in this derivation of the event.
  [[nodiscard]] Proof through(EventId event, const Derivation& derivation);

 private:
  void reach(EventId event);
  void prove(std::uint32_t component);
  void prove_loop(std::uint32_t component);
  [[nodiscard]] Proof known(Literal literal) const;
  [[nodiscard]] Proof extend(EventId event, const Derivation& derivation) const;
  [[nodiscard]] Proof of_outcome(EventId outcome) const;

  const Schedule& schedule_;
  const Program& program_;
  Poll poll_ = schedule_.poll();
  Walk walk_;
  std::vector<Proof> proofs_;
  std::vector<bool> is_final_;
  std::vector<std::uint32_t>
      waiting_;  ///< for a derivation of a loop, its literals that may still wait for a proof
};

}  // namespace credence::ground
