// The probability of a ground program's observations, as a function of its strengths: what a fit climbs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "credence/exact/junction/score.hpp"
#include "credence/sampler/worlds.hpp"

namespace credence::worlds {

/// It is exact where a junction tree or a decision diagram fits. Elsewhere Gibbs chains, which last from one
/// call to the next, estimate its slopes. The strengths that will change must be those that `vary`.
class Likelihood {
 public:
  /// `share` is its part of the work that a whole fit may spend. The control must outlive it. Throws a limit
  /// error where no method that the approach allows will serve.
  Likelihood(ground::Program program, Approach approach, std::uint64_t seed, double share,
             const RunControl& control);
  Likelihood(Likelihood&& other) noexcept;
  ~Likelihood();

  [[nodiscard]] const ground::Program& program() const;
  [[nodiscard]] bool is_exact() const;
  /// Of one lane, in about nanoseconds.
  [[nodiscard]] double work() const;
  /// The most that `gradient` takes at once. Where it is sampled, it takes just so many.
  [[nodiscard]] std::size_t lanes() const;

  /// Where the observations are impossible, the likelihoods are minus infinity. Throws `ground::Stopped`.
  [[nodiscard]] junction::Gradient gradient(const junction::StrengthValues& strengths);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace credence::worlds
