// The prior of a class: how often the base uses it, divided among the classes that say nearly the same.
// So a family of thousands of overlapping classes, such as all intervals, weighs no more than its variety.
#pragma once

#include <cstdint>
#include <vector>

#include "concept/taxonomy.hpp"

namespace credence::concepts {

/// For one thread. The taxonomy must outlive it.
class ClassPrior {
 public:
  explicit ClassPrior(const Taxonomy& taxonomy);

  /// The code length of a class among all classes.
  [[nodiscard]] double bits(Node node);

 private:
  /// The sum, over all classes, of the squares of their positive correlations with this one.
  [[nodiscard]] double copies_of(Node node);

  const Taxonomy& taxonomy_;
  double things_ = 0;
  // The classes with which each is compared: all, or a random sample where that would take too long.
  std::vector<Node> witnesses_;
  std::vector<double> sizes_;                        ///< by witness
  std::vector<std::vector<std::uint32_t>> holders_;  ///< by leaf: the witnesses that hold it
  double classes_per_witness_ = 1;

  std::vector<std::uint32_t> shared_;  ///< by witness; all 0 between calls
  std::vector<double> copies_;         ///< by node; 0 until it is needed
  double all_weight_ = 0;
};

}  // namespace credence::concepts
