// The unknowns of a fit, apart from the rules that they stand in.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "credence/fitting/strengths.hpp"
#include "credence/rules/ground/program.hpp"

namespace credence::fitting {

/// The strengths of one choice, with a Dirichlet prior. Its last outcome is the rest, so a coin has two.
struct Parameter {
  std::vector<double> prior;  ///< by outcome, in observations
  std::vector<double> start;  ///< by outcome, in proportion; 0 for a random one
  double mass = 1;            ///< what the alternatives that are not fitted leave
  std::uint64_t key = 0;      ///< from content alone

  [[nodiscard]] std::size_t size() const { return prior.size() - 1; }
};

/// What a fit makes of each outcome but the rest.
struct Outcome {
  TruthValue value;
  FitStatus status = FitStatus::NoData;
  Method method = Method::Exact;
};
using Outcomes = std::vector<Outcome>;

/// Which outcome a strength of a ground program stands for. It is kept in the strength's key, which every
/// part of the program inherits, and which nothing else needs here since no strength is drawn.
struct Slot {
  std::uint32_t parameter = 0;
  std::uint32_t outcome = 0;

  [[nodiscard]] std::uint64_t key() const { return (std::uint64_t{parameter} + 1) << 32U | outcome; }
  [[nodiscard]] static std::optional<Slot> of(const ground::Strength& strength) {
    if (strength.key == 0) return std::nullopt;
    return Slot{static_cast<std::uint32_t>((strength.key >> 32U) - 1),
                static_cast<std::uint32_t>(strength.key)};
  }
};

}  // namespace credence::fitting
