// Answers a question about an Implication that nobody has stated, by counting its instances.
#pragma once

#include <functional>

#include "credence/chainer/chainer.hpp"
#include "program/program.hpp"

namespace credence {

/// A backward run of its own, before any observation, in which every answer is a match.
using AskApart = std::function<Inference(std::span<const AtomId> questions)>;

/// Where the consequence is stated for each instance of the condition, the strength is its mean over them,
/// and the count is their number. Each instance counts by its probability.
void count_rates(const Program& program, Inference& inference, const AskApart& ask,
                 const MarginalsOf& marginals_of);

}  // namespace credence
