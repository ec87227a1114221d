// Predicts the next symbol of a sequence by a mixture of coins, periods, arithmetic and context trees.
#pragma once

#include <cstddef>
#include <string>

#include "credence/induction/learned.hpp"

namespace credence {

inline constexpr std::size_t longest_sequence = std::size_t{1} << 26U;

struct SequenceTask {
  std::string text;
  std::string name = "learned";  ///< of the sequence, in the atoms
};

/// A text of 0s and 1s, with any blanks and commas between them, is a sequence of bits. In any other each
/// byte is a symbol, but for the line end of a single line. There is a prediction for every symbol, most
/// probable first. A run that is stopped leaves out the models that had not reached the end.
[[nodiscard]] Learned learn_sequence(const SequenceTask& task, const RunControl& control = {});

}  // namespace credence
