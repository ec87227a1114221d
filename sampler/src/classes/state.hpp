// The unknowns of the hidden-factor model, for all chains side by side.
//
// An individual is a point f of a standard normal in a few dimensions. It belongs to a class where
// loading·f + noise < threshold, with the noise that brings the variance to 1. So the threshold gives the
// base rate, and the product of two classes' loadings is the correlation that gives their overlap.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "classes/tuning.hpp"
#include "credence/rules/classes/class_set.hpp"

namespace credence::classes {

/// One number for each chain.
struct alignas(chain_count * sizeof(float)) Draws {
  std::array<float, chain_count> lanes;
};

using Loadings = std::array<Draws, tuning::factors>;

/// All that fixes a class's overlaps with the others.
struct ClassDraws {
  Loadings loading;  ///< inside the unit ball
  Draws threshold;
  Draws rate;  ///< the normal distribution function at the threshold
};

/// How far the true overlaps lie from those that the factors give.
struct Scatter {
  Draws closeness;
  Draws stray_share;
  float usual_size;  ///< of the set's classes, or of their complements where those are smaller
};

/// The draws that a fit keeps. Each holds one of every chain.
struct Posterior {
  std::size_t kept = 0;
  std::vector<ClassDraws> classes;  ///< by class, then draw
  std::vector<Scatter> scatter;     ///< by draw

  [[nodiscard]] std::span<const ClassDraws> of(ClassId id) const { return {&classes[id * kept], kept}; }
};

/// A told link as the likelihood reads it.
struct Survey {
  Pair pair;
  float hits;
  float misses;
  float information;       ///< roughly its Fisher information about the correlation; it only sizes steps
  std::uint32_t held_out;  ///< the chain that leaves it out while the model is on trial
};

/// What only the sampler needs of a class.
struct ClassWork {
  Loadings raw;  ///< free in sign and size; the loading is raw / sqrt(1 + |raw|²)
  Draws log_scale;
  Draws log_stiffness;  ///< adapts the Langevin step
  Draws log_rate_step;
  float usual_threshold;  ///< with the next, the normal prior that its stated base rate sets
  float threshold_deviation;
  std::uint64_t key;
};

/// A link's log-likelihood in the present state, and its slope in the correlation.
struct LinkFit {
  Draws log_chance;
  Draws slope;
};

/// Raw loadings are scale × Normal(mean, deviation), and the logarithms of the scales are Normal(0, spread).
struct Population {
  Loadings mean;
  Loadings deviation;
  Draws spread;
  Draws mean_variance;  ///< of the prior on each mean
};

struct State {
  const ClassSet& set;
  std::vector<Survey> surveys;  ///< by link
  std::vector<LinkFit> fits;    ///< by link
  std::vector<ClassDraws> classes;
  std::vector<ClassWork> work;  ///< by class
  Population population{};
  Scatter scatter{};
};

}  // namespace credence::classes
