// Fits the weights of dense automata to one sample, by stochastic gradient descent on their code length.
#pragma once

#include <vector>

#include "automaton/trellis.hpp"

#include "tuning.hpp"

namespace credence::grammar {

/// For one thread. All its work is charged to the budget.
class Trainer {
 public:
  Trainer(const Sample& sample, std::size_t most_states, Random& random, Budget& budget);

  void train(DenseAutomaton& automaton, const tuning::Course& course);
  /// The code length of the sample, and roughly that of the arcs.
  [[nodiscard]] double bits(const DenseAutomaton& automaton);
  /// The pairs of states that lose least by merging, in that order. No state is in two.
  [[nodiscard]] std::vector<DenseAutomaton::Pair> closest_pairs(const DenseAutomaton& automaton);

 private:
  [[nodiscard]] double step_work(std::size_t states) const;
  /// Every batch has its turn before any has another.
  const StringBatch& next_batch();
  void descend(DenseAutomaton& automaton, std::span<const float> slopes, float rate, float thrift);

  std::vector<StringBatch> batches_;
  std::size_t turn_ = 0;
  double symbols_;
  double rows_ = 0;  ///< of the mean batch
  double effort_;    ///< the share of a course's steps that it takes
  Random& random_;
  Budget& budget_;
  Trellis trellis_;
  // By weight.
  std::vector<float> mean_gradients_;
  std::vector<float> mean_squares_;
};

}  // namespace credence::grammar
