// Predicts the next symbol of a sequence by a mixture of coins, periods, arithmetic and context trees.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "credence/induction/learned.hpp"

namespace credence {

inline constexpr std::size_t longest_sequence = std::size_t{1} << 26U;

struct SequenceTask {
  std::string text;
  std::string name = "learned";  ///< of the sequence, in the atoms
  bool bytes = false;            ///< each byte is a symbol, even where the text looks like bits or numbers
  /// Numbers that get a prediction even if no model favours them, such as the outcomes of a loss table.
  std::vector<std::string> candidates;
};

/// A text of 0s and 1s, in groups of one size, is a sequence of bits. In a list of whole numbers each is a
/// symbol. In any other text each byte is, but for the line end of a single line. Predictions come most
/// probable first. A run that is stopped leaves out the models that had not reached the end.
[[nodiscard]] Learned learn_sequence(const SequenceTask& task, const RunControl& control = {});

}  // namespace credence
