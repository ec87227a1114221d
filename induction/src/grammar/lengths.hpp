// Whoever collects examples often chooses their lengths. A grammar that had to account for that choice would
// learn to count, and reject longer strings. So the lengths may instead be sent by themselves, in a few
// ranges, and the grammar only says what a string is given its range.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "grammar/productions.hpp"

namespace credence::grammar {

/// The probability that the grammar gives a string of each length up to `longest`.
[[nodiscard]] std::vector<double> length_distribution(const Grammar& grammar, std::size_t longest);

class LengthChoice {
 public:
  /// The lengths are the grammar's own.
  LengthChoice() = default;
  /// The same, unless choosing them apart gives a shorter code. `tallies` counts the examples by length.
  LengthChoice(const Grammar& grammar, std::span<const double> tallies);

  [[nodiscard]] double saved_bits() const { return saved_bits_; }
  /// What to add to the grammar's code length for a new string; it may be negative.
  [[nodiscard]] double extra_bits(std::size_t length) const {
    return length < extra_bits_.size() ? extra_bits_[length] : beyond_bits_;
  }

 private:
  double saved_bits_ = 0;
  std::vector<double> extra_bits_;
  double beyond_bits_ = 0;
};

}  // namespace credence::grammar
