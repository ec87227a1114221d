// The graph that the sweep and its baselines are timed on.
#pragma once

#include <array>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "networks.hpp"

namespace credence::bench {

inline constexpr std::size_t derivations = 10;
inline constexpr std::size_t layers = 10;
inline constexpr std::size_t atoms_per_rate = 100;
inline constexpr double told_count = 6;
inline constexpr double estimate_count = 4;
inline constexpr double rate_count = 1000;

/// Base rates, then layers of atoms with evidence. Past the first layer, each is the conclusion of deductions
/// from random atoms of earlier layers, merged against a base rate.
struct Workload {
  explicit Workload(std::size_t conclusion_count) {
    const std::size_t layer = conclusion_count / layers;
    rates = conclusion_count / atoms_per_rate;
    first_conclusion = rates + layer;
    std::mt19937 random(1);
    std::uniform_real_distribution<float> strength(0.2F, 0.6F);
    while (told.size() < first_conclusion + layer * layers) told.push_back(strength(random));
    const auto any = [&](std::size_t first, std::size_t count) {
      return static_cast<std::uint32_t>(first + random() % count);
    };
    for (std::size_t conclusion = 0; conclusion < layer * layers; ++conclusion) {
      const std::size_t earlier = (conclusion / layer + 1) * layer;
      bases.push_back(any(0, rates));
      for (std::size_t derivation = 0; derivation < derivations; ++derivation) {
        premises.push_back({any(rates, earlier), any(rates, earlier), any(0, rates)});
      }
    }
  }

  [[nodiscard]] double count_of(std::size_t atom) const { return atom < rates ? rate_count : told_count; }
  [[nodiscard]] auto premises_of(std::size_t conclusion) const {
    return std::span(premises).subspan(conclusion * derivations, derivations);
  }
  [[nodiscard]] double speed(std::size_t chain_sweeps, double seconds) const {
    return static_cast<double>(premises.size() * chain_sweeps) / seconds / 1e6;
  }

  std::size_t rates;
  std::size_t first_conclusion;
  std::vector<float> told;
  std::vector<std::uint32_t> bases;
  std::vector<std::array<std::uint32_t, 3>> premises;
};

inline void build(const Workload& workload, testing::HandMade& network) {
  std::vector<NodeId> nodes;
  for (const float strength : workload.told) {
    nodes.push_back(network.atom(std::to_string(nodes.size()), {strength, workload.count_of(nodes.size())}));
  }
  for (std::size_t conclusion = 0; conclusion < workload.bases.size(); ++conclusion) {
    std::vector<testing::Argued> argued;
    for (const auto& [ab, bc, b] : workload.premises_of(conclusion)) {
      argued.push_back({testing::deduction, {nodes[ab], nodes[bc], nodes[b]}});
    }
    network.derive(
        nodes[workload.first_conclusion + conclusion], argued,
        {.estimate_count = estimate_count, .merge = Merge::Lift, .base = nodes[workload.bases[conclusion]]});
  }
}

}  // namespace credence::bench
