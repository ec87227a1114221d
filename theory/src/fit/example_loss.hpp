// The code length of one example under the scores of its candidates, with its derivatives.
//
// A score is the log-odds that a pair is a true fact, and the odds that the pair is stated are in proportion
// to that probability. So it costs nothing to be surer of a negative that is true but not stated.
//
// The answers to one question are sent as a set, and an example bears its part of that. Were each answer sent
// against all the negatives, one negative would be paid for again by every answer, and it would pay to learn
// by heart which facts happen to be missing. With one answer the cost is that of picking it from the
// candidates. With many it is that of a yes or no for each entity, at odds that add up to their number.
#pragma once

#include "sample/sample.hpp"

namespace credence::theory {

struct ExampleLoss {
  float nats;    ///< the loss
  float doubt;   ///< the same, of the answer's being true
  Row slack;     ///< the slope of each candidate's log-probability in its score
  Row gradient;  ///< the slope of the loss in each candidate's log-probability
  /// The curvature of the loss along any change of those is `firmness` times its variance under `shares`.
  Row shares;
  float firmness;

  ExampleLoss() = default;
  ExampleLoss(const Example& example, const Row& scores);
};

}  // namespace credence::theory
