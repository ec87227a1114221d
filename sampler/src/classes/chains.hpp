// The Gibbs sampler of the hidden-factor model for one set of classes.
#pragma once

#include <optional>
#include <random>

#include "classes/moves.hpp"
#include "credence/atomspace/run_control.hpp"

namespace credence::classes {

/// The set and the control must outlive it. After a stop, the results of both runs are incomplete.
class Chains {
 public:
  Chains(const ClassSet& set, const RunControl& control);

  /// Cross-validates while it burns in: each chain leaves one share of the links out. Gives the logarithm of
  /// the chance that each link had in the chain that did not see it, on the scale of `SurveyChance`.
  [[nodiscard]] std::vector<double> cross_validate(std::uint32_t sweeps);
  /// Goes on with all the links, and keeps draws once the chains have taken them in.
  [[nodiscard]] Posterior sample(std::uint32_t sweeps, std::uint64_t seed);

  [[nodiscard]] bool is_stopped() const { return control_.should_stop().has_value(); }

 private:
  void sweep(bool adapts, bool holds_out);
  void move_population();
  void move_scatter(bool adapts, bool holds_out);
  /// Fills `fits`, and gives each chain's log-likelihood over that of `state_.fits`.
  std::array<double, chain_count> refit(const Scatter& scatter, std::vector<LinkFit>& fits, bool holds_out);

  const RunControl& control_;
  State state_;
  Lists colours_;  ///< lists of classes that share no link
  std::uint64_t seed_ = 0;
  std::mt19937_64 random_;
  std::uint32_t sweeps_ = 0;
  std::vector<LinkFit> proposed_;
  std::array<double, chain_count> scatter_steps_{};
};

/// The told link as so many hits and misses.
[[nodiscard]] Survey survey_of(const ToldLink& link, double greatest_count = tuning::greatest_count);

/// All that was told of the two classes, for an answer. The best known comes last, so that it is met most
/// exactly.
[[nodiscard]] std::vector<Survey> surveys_between(const ClassSet& set, Pair pair);

}  // namespace credence::classes
