// The reasons behind an answer that rests on observations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "credence/sampler/worlds.hpp"

namespace credence::worlds {

struct ProbableWorld {
  /// Of all that the observations rest on, in the order of events: the outcome that each choice takes, if
  /// any, and each event that has a coin, negated where it fails.
  std::vector<ground::Literal> literals;
  /// Given the observations. Without it, the world is only the best that a search met.
  std::optional<double> probability;
};

/// The most probable explanation of the observations. Nothing where no possible world is found, or after a
/// stop.
[[nodiscard]] std::optional<ProbableWorld> most_probable_world(const ground::Program& program,
                                                               const Settings& settings,
                                                               const RunControl& control);

struct ObservationEffect {
  std::uint32_t observation;  ///< its place in `Program::observations`
  double without;             ///< the question's probability given all the others
};

/// The observations that move the question, by how far, greatest first. Of very many, it tries those that lie
/// nearest to the question.
[[nodiscard]] std::vector<ObservationEffect> observation_effects(const ground::Program& program,
                                                                 ground::Literal question, std::size_t most,
                                                                 const Settings& settings,
                                                                 const RunControl& control);

}  // namespace credence::worlds
