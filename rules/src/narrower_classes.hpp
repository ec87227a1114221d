// Which classes are asserted to lie inside which.
#pragma once

#include <unordered_map>
#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// A cache for one thread.
class NarrowerClasses {
 public:
  explicit NarrowerClasses(const AtomSpace& space) : space_(space) {}

  /// Whether nearly crisp asserted links lead from `narrow` to `wide`, and none lead back.
  [[nodiscard]] bool lies_inside(AtomId narrow, AtomId wide);

 private:
  const std::vector<AtomId>& superclasses(AtomId atom);

  const AtomSpace& space_;
  std::unordered_map<AtomId, std::vector<AtomId>> superclasses_;  ///< each sorted
};

}  // namespace credence
