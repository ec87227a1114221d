// Runs a plan in a batch of worlds, with one bit for each, on the widest vectors that the machine has.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "credence/atomspace/run_control.hpp"
#include "credence/atomspace/unfilled_vector.hpp"
#include "world_plan.hpp"

namespace credence::worlds {

inline constexpr std::size_t worlds_per_chain = 32;
inline constexpr std::size_t worlds_per_batch = worlds_per_chain * chain_count;

/// One cache line. The worlds of one word share a chain's draws of the strengths.
struct alignas(64) WorldBits {
  std::array<std::uint32_t, chain_count> words;
};

/// What a thread needs to run a plan.
struct Batch {
  UnfilledVector<WorldBits> slots;
  UnfilledVector<WorldBits> links;  ///< where each simple link of the loop at hand carries
  std::vector<std::uint32_t> queue;
  std::vector<std::uint8_t> is_queued;

  [[nodiscard]] WorldBits operator[](std::uint32_t input) const {
    WorldBits worlds = slots[input / 2];
    for (std::uint32_t& word : worlds.words) word ^= 0U - input % 2;
    return worlds;
  }
};

struct Toss {
  std::uint64_t key;  ///< the same key gives each coin the same uniform number, whatever its chance
  const Draws* draws = nullptr;  ///< of the plan's sources; null for the stated strengths
  std::size_t first_step = 0;    ///< the slots of the earlier steps are kept
};

/// After a stop, the slots mean nothing.
void run_batch(const WorldPlan& plan, const Toss& toss, Batch& batch, const RunControl& control);

/// Adds to each count the worlds in which its input holds.
void count_worlds(const Batch& batch, std::span<const std::uint32_t> inputs, std::uint32_t* counts);

/// For each input: adds to `gains` how many more worlds of each chain hold it than in `before`, and to
/// `changes` the number of worlds that differ.
void compare_worlds(const Batch& batch, std::span<const std::uint32_t> inputs, const WorldBits* before,
                    Draws* gains, std::uint32_t* changes);

}  // namespace credence::worlds
