// The kernel's Beta draws against Boost.Math's distribution function, on every instruction set at hand.
#include <hwy/targets.h>

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <numeric>
#include <vector>

#include "catch.hpp"
#include "credence/atomspace/hash.hpp"
#include "kernel.hpp"

namespace credence::sampling {
namespace {

constexpr std::uint32_t atoms = 40;

/// The draws of atoms that are all Beta(strength * count, (1 - strength) * count), by sweep, atom and chain.
std::vector<double> draw_betas(float strength, float count, std::uint32_t sweeps) {
  Plan plan;
  for (std::uint32_t atom = 0; atom < atoms; ++atom) {
    plan.steps.push_back({.key = atom, .conditional = {strength, 0, count}, .high = 1});
  }
  std::vector<std::uint32_t> steps(atoms);
  std::iota(steps.begin(), steps.end(), 0);
  std::vector<Draws> slots(atoms);
  std::vector<double> draws;
  for (std::uint32_t sweep = 0; sweep < sweeps; ++sweep) {
    visit_steps(plan, {.draws = slots.data()}, {.key = mix_hash(1, sweep)}, steps);
    for (const Draws& slot : slots) draws.insert(draws.end(), slot.lanes.begin(), slot.lanes.end());
  }
  return draws;
}

/// The Kolmogorov-Smirnov statistic at some quantiles, times the root of the sample's size. Floats cannot
/// tell draws apart next to 0 and 1, so the mass there is compared as a whole.
double scaled_gap(std::vector<double> draws, double alpha, double beta) {
  constexpr std::size_t quantiles = 50;
  std::ranges::sort(draws);
  const auto size = static_cast<double>(draws.size());
  const double mean = alpha / (alpha + beta);
  const double deviation = std::sqrt(mean * (1 - mean) / (alpha + beta + 1));
  double gap = 0;
  for (std::size_t quantile = 0; quantile <= quantiles; ++quantile) {
    const double point = std::clamp(draws[quantile * (draws.size() - 1) / quantiles], 1e-16, 1 - 1e-5);
    const double seen = static_cast<double>(std::ranges::upper_bound(draws, point) - draws.begin()) / size;
    // With both shapes this large the Beta is normal, and the exact function is slow.
    const double expected = std::min(alpha, beta) > 1e6
                                ? std::erfc((mean - point) / deviation / std::sqrt(2)) / 2
                                : boost::math::ibeta(alpha, beta, point);
    gap = std::max(gap, std::abs(seen - expected));
  }
  return gap * std::sqrt(size);
}

double correlation(std::span<const double> draws, std::size_t lag) {
  const double mean = std::reduce(draws.begin(), draws.end()) / static_cast<double>(draws.size());
  double covariance = 0;
  double variance = 0;
  for (std::size_t place = lag; place < draws.size(); ++place) {
    covariance += (draws[place] - mean) * (draws[place - lag] - mean);
    variance += (draws[place] - mean) * (draws[place] - mean);
  }
  return covariance / variance;
}

/// Chance exceeds this once in 100,000 times.
constexpr double greatest_gap = 2.47;

TEST_CASE("Beta draws follow their distribution, from tiny parameters to huge ones") {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (const std::int64_t target : targets) {
    hwy::SetSupportedTargetsForTest(target);
    for (const float strength : {1e-6F, 0.002F, 0.3F, 0.5F, 0.97F}) {
      for (const float count : {0.001F, 0.1F, 1.0F, 2.0F, 3.4F, 30.0F, 1e4F, 1e9F}) {
        CAPTURE(hwy::TargetName(target), strength, count);
        const double alpha = double{strength} * count;
        CHECK(scaled_gap(draw_betas(strength, count, 20), alpha, count - alpha) < greatest_gap);
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("A million draws show no bias where attempts fail most often") {
  CHECK(scaled_gap(draw_betas(0.25F, 4, 1600), 1, 3) < greatest_gap);
}

TEST_CASE("Draws are independent across chains, atoms and sweeps") {
  const std::vector<double> draws = draw_betas(0.4F, 1.5F, 500);
  const std::size_t lag = GENERATE(std::size_t{1}, 2, 8, chain_count, chain_count * atoms);
  CHECK(std::abs(correlation(draws, lag)) < 4.5 / std::sqrt(draws.size()));
}

TEST_CASE("A mean of 0 or 1 is drawn as itself") {
  const float strength = GENERATE(0.0F, 1.0F);
  const float count = GENERATE(0.001F, 1.0F, 1e9F);
  const std::vector<double> draws = draw_betas(strength, count, 20);
  CHECK(std::ranges::count(draws, strength) == std::ssize(draws));
}

}  // namespace
}  // namespace credence::sampling
