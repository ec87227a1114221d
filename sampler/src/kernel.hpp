// The inner loop of a sweep. It sees only flat arrays, and runs on the widest vectors that the machine has.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "credence/atomspace/hash.hpp"
#include "credence/sampler/sampler.hpp"
#include "plan.hpp"

namespace credence::sampling {

/// One number for each chain.
struct alignas(64) Draws {
  std::array<float, chain_count> lanes;
};

/// Conditional means are summed as distances from a centre, so that floats keep a narrow spread.
struct Deviation {
  float centre;
  float squares;  ///< of the distances, over all chains
};

/// What the kernel reads and writes. All but `draws` have an entry for each step.
struct ChainArrays {
  Draws* draws;      ///< for each slot
  Draws* distances;  ///< each chain's sum
  Deviation* deviations;
  const float* kept;    ///< the share of the chains that a visit leaves as they are; null for none
  std::uint32_t* bins;  ///< `bin_count` counts of draws
  std::uint32_t bin_count;
};

/// The key of all the random numbers of one sweep.
[[nodiscard]] constexpr std::uint64_t key_of_sweep(std::uint64_t seed, std::uint64_t sweep) {
  return mix_hash(mix_hash(0, seed), sweep);
}

struct Pass {
  std::uint64_t key;  ///< of the seed and the sweep
  bool tally;
  /// If set, each step is drawn from its entry here, and no derivation runs.
  const TruthValue* starts = nullptr;
};

/// Visits steps of one stage. Calls on different steps may run at once, and the result does not depend on
/// how a stage is split.
void visit_steps(const Plan& plan, const ChainArrays& chains, const Pass& pass,
                 std::span<const std::uint32_t> steps);

}  // namespace credence::sampling
