// Puts one example of a classifier to all the bodies of a sample. The candidates are the head's values, or
// yes and no. Of more values than a trial has room for, it draws the rivals evenly, which leaves the fit of a
// multinomial logit consistent (McFadden, 1978).
#pragma once

#include "theory/examiner.hpp"

namespace credence::theory {

/// For one thread, and used as an Examiner is.
class ChoiceExaminer {
 public:
  /// `odds` are those of a yes among the examples, before any clause.
  ChoiceExaminer(const LinkedFacts& base, const Sample& sample, double odds);

  void examine(End from, Entity source, std::span<const Edge> answers, Dice dice, Examination& found);

 private:
  void draw_rivals(Trial& trial, Dice& dice) const;

  const LinkedFacts& base_;
  const Sample& sample_;
  double odds_;
  Walker walker_;
};

}  // namespace credence::theory
