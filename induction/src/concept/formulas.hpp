// The classes that one part of a concept may be: named ones, their negations, unions and intersections.
#pragma once

#include <boost/dynamic_bitset.hpp>
#include <string>
#include <vector>

#include "concept/class_prior.hpp"
#include "credence/atomspace/run_control.hpp"

namespace credence::concepts {

using Flags = boost::dynamic_bitset<>;

/// It starts as everything, and each step in turn narrows or widens it.
struct Formula {
  struct Step {
    enum class Kind : std::uint8_t { And, AndNot, Or };
    Kind kind;
    Node node;
  };

  std::vector<Step> steps;
  double model_bits = 0;
  double data_bits = 0;
  Flags rejects;  ///< by negative example

  [[nodiscard]] double bits() const { return model_bits + data_bits; }
  /// For something that lies in just these classes, which are sorted.
  [[nodiscard]] bool holds(std::span<const Node> classes) const;
  [[nodiscard]] std::string describe(const Taxonomy& taxonomy) const;
};

/// What the examples hold in one of their parts.
struct PartExamples {
  std::vector<Node> positives;
  std::vector<Node> negatives;
  Flags must_reject;  ///< the negatives that no other part can reject
  bool typical = true;
};

struct PartModels {
  std::vector<Formula> formulas;  ///< each accepts every positive and rejects what it must
  std::size_t things = 0;         ///< the size of everything: the leaves and the examples
};

/// Every single class is tried, and combinations by a beam search with a fixed budget.
[[nodiscard]] PartModels find_formulas(const Taxonomy& taxonomy, ClassPrior& prior,
                                       const PartExamples& examples, const RunControl& control);

}  // namespace credence::concepts
