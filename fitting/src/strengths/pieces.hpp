// Cuts the likelihood of all examples into the smallest pieces that are independent, and counts those that
// are alike. An observed fact screens what it causes from its causes, so data that are fully observed come
// down to a few counts, however many there are.
#pragma once

#include <span>
#include <vector>

#include "credence/rules/ground/poll.hpp"
#include "observations.hpp"
#include "strengths/parameters.hpp"

namespace credence::fitting {

struct GroundObservation {
  ground::Literal literal;
  const Seen* seen = nullptr;  ///< none for a constraint
};
using GroundExample = std::vector<GroundObservation>;

/// The log-likelihood is the sum of the pieces' logarithms, each times its weight. A negative weight divides
/// by the probability of constraints, on which each example is conditioned.
struct Piece {
  ground::Program program;
  double weight = 0;
  const Seen* witness = nullptr;  ///< one of its observations, for messages
};

struct Pieces {
  std::vector<Piece> pieces;  ///< those in which a strength is fitted
  /// The observations that no strengths could make true, given the others of their example. They are in no
  /// piece.
  std::vector<const Seen*> unexplained;
};

/// The observations of `program` are its constraints, and its fitted strengths have slots.
[[nodiscard]] Pieces cut_into_pieces(ground::Program program, std::span<const GroundExample> examples,
                                     ground::Poll poll);

}  // namespace credence::fitting
