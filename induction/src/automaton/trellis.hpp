// The forward-backward algorithm for a batch of strings and a dense automaton, as products of matrices.
#pragma once

#include <vector>

#include "automaton/batches.hpp"
#include "automaton/dense_automaton.hpp"

namespace credence::grammar {

/// For one thread. Each method needs the one above it to have run, on the same automaton and batch.
class Trellis {
 public:
  /// Returns the code length of the batch.
  double forward(const DenseAutomaton& automaton, const StringBatch& batch);
  void backward(const DenseAutomaton& automaton, const StringBatch& batch);

  /// Of the log probability of the batch, by each weight. Times the weight, it is the arc's expected count.
  [[nodiscard]] const std::vector<float>& slopes(const DenseAutomaton& automaton, const StringBatch& batch);
  /// For each pair of states, adds roughly the bits that the batch would lose if they were one. The table
  /// runs by the later state and then the earlier.
  void add_merge_losses(const DenseAutomaton& automaton, const StringBatch& batch,
                        std::span<float> losses) const;

 private:
  // These have a row of states for each row of the batch.
  std::vector<float> before_;  ///< the belief before the symbol
  std::vector<float> ahead_;   ///< from there, the relative probability of the rest of the string
  std::vector<float> after_;   ///< the same from after the symbol, times the string's repeats

  std::vector<float> scales_;  ///< by row: 1 over the probability of its symbol
  std::vector<float> transposed_;
  std::vector<float> slopes_;
};

}  // namespace credence::grammar
