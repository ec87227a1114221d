// Which classes are asserted to lie inside which.
#pragma once

#include <unordered_map>
#include <utility>
#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// A cache for one thread.
class NarrowerClasses {
 public:
  explicit NarrowerClasses(const AtomSpace& space) : space_(space) {}

  /// From 0 to 1: how far nearly crisp asserted links lead from `narrow` to `wide`, less how far they lead
  /// back.
  [[nodiscard]] double inclusion(AtomId narrow, AtomId wide);

 private:
  /// Sorted, each with the degree of the weakest link on the best path to it.
  using Superclasses = std::vector<std::pair<AtomId, double>>;

  const Superclasses& superclasses(AtomId atom);
  [[nodiscard]] double degree(AtomId from, AtomId to);

  const AtomSpace& space_;
  std::unordered_map<AtomId, Superclasses> superclasses_;
};

}  // namespace credence
