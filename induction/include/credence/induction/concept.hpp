// Learns a concept from examples, over the classes of a base's own taxonomy.
#pragma once

#include <string>
#include <vector>

#include "credence/induction/learned.hpp"

namespace credence {

class AtomSpace;

/// An item is the name of a node, or for a structured one the names of its parts, joined by '+'.
struct ConceptTask {
  struct Example {
    std::string item;
    bool positive = true;
  };

  std::vector<Example> examples;  ///< in the order of their arrival
  std::vector<std::string> ask;
  /// Whether positive examples are drawn evenly from the concept, or merely lie in it.
  bool typical = true;
  bool trace = false;            ///< also report the update after each example
  std::string name = "learned";  ///< of the concept, in the atoms
};

/// The evidence must stand still meanwhile. Throws an Error for an unknown name or contradictory examples.
[[nodiscard]] Learned learn_concept(AtomSpace& space, const ConceptTask& task,
                                    const RunControl& control = {});

}  // namespace credence
