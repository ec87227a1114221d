// The learners of numbers: the strengths of a user's rules, and the trust in sources.
#pragma once

#include <memory>
#include <span>

#include "credence/chainer/chainer.hpp"
#include "credence/fitting/sources.hpp"
#include "credence/fitting/strengths.hpp"
#include "credence/sampler/worlds.hpp"

namespace credence {

/// Observations beside those that the base states, with where each was made.
struct GivenObservations {
  std::span<const Observation> observations;
  std::span<const Position> places;
};

struct FitSettings {
  std::shared_ptr<const Rulebook> rules;
  ChainSettings chaining;
  worlds::Approach approach = worlds::Approach::Auto;
  std::uint64_t seed = 1;
  std::optional<std::uint64_t> iterations;  ///< the most steps of a climb
  std::vector<std::string> closed;          ///< the predicates whose facts fail unless they are seen
  GivenObservations given;
};

/// Neither changes the evidence, which must stand still meanwhile.
[[nodiscard]] LearnedStrengths learn_strengths(AtomSpace& base, const StrengthTask& task,
                                               const FitSettings& settings, const RunControl& control);
[[nodiscard]] LearnedSources learn_sources(AtomSpace& base, const FitSettings& settings,
                                           const RunControl& control);

}  // namespace credence
