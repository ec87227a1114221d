// Puts one example of a classifier to all the bodies of a sample. The candidates are the head's values, or
// yes and no. Of more values than an example has room for, it draws the negatives evenly, which leaves the
// fit of a multinomial logit consistent (McFadden, 1978).
#pragma once

#include "sample/pair_examples.hpp"

namespace credence::theory {

/// For one thread, and used as an PairExampleMaker is.
class ChoiceExampleMaker {
 public:
  /// `odds` are those of a yes among the examples, before any clause.
  ChoiceExampleMaker(const LinkedFacts& base, const Sample& sample, double odds);

  void make(End from, Entity source, std::span<const Edge> answers, Generator generator, ExampleBatch& found);

 private:
  void draw_negatives(Example& example, Generator& generator) const;

  const LinkedFacts& base_;
  const Sample& sample_;
  double odds_;
  Walker walker_;
};

}  // namespace credence::theory
