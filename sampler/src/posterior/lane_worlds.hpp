// Sixteen worlds of a factor graph, one in each vector lane, and the vectorised steps on them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "credence/exact/junction/tabulator.hpp"
#include "kernel.hpp"
#include "posterior/sites.hpp"

namespace credence::posterior {

using sampling::Draws;

/// A variable's value in each world.
struct alignas(64) Values {
  std::array<std::uint32_t, chain_count> lanes{};
};
using LaneWorlds = std::vector<Values>;

/// Stands for the logarithm of 0. It is finite, so that impossible values can still be compared.
inline constexpr float log_zero = -1e30F;
[[nodiscard]] constexpr bool is_possible(double log_weight) { return log_weight > log_zero / 2; }

/// The numbers of a graph in single precision, from strengths of one lane or of one for each world.
struct LaneModel {
  LaneModel(const FactorGraph& factor_graph, const junction::StrengthValues& strengths);

  const FactorGraph& graph;
  std::size_t lanes;
  std::vector<float> log_fails;  ///< ln(1 − r), by strength and then lane
  std::vector<float> logits;
  std::vector<float> entries;
  std::vector<std::uint32_t> prior_places;  ///< by variable, if its factor reads nothing else
  std::vector<float> log_priors;            ///< by place, value and lane
};

struct Step {
  const LaneModel& model;
  Values* worlds;
  std::uint64_t seed = 0;
  float floor = log_zero;  ///< no factor's logarithm counts for less
  /// Whether all worlds use the same random numbers, so that they differ only by their strengths.
  bool is_coupled = false;
  float inverse_temperature = 1;  ///< the power to which weights are raised
};

/// Draws each site's variable in proportion to its weights. Given `log_sums`, it adds the logarithms of their
/// sums.
void update_sites(const Step& step, const Sites& sites, std::size_t begin, std::size_t end,
                  Draws* log_sums = nullptr);

/// The logarithm of a factor in each world. A certain gate has no floor, so nothing can break it.
[[nodiscard]] Draws log_factor(const Step& step, const Factor& factor);

/// Adds `amounts` to each test's sum, in the worlds that pass it.
void add_where_passed(const Values* worlds, std::span<const Test> tests, const Draws& amounts, Draws* sums);

}  // namespace credence::posterior
