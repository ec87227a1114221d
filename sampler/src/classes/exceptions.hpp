// Carries exceptions through a middle class. Where the told links A–B and B–C both lie far from what the
// factors give, the factors say nothing of what that means for A–C, but a deduction does.
#pragma once

#include <vector>

#include "classes/state.hpp"

namespace credence::classes {

class Exceptions {
 public:
  /// The set must outlive it.
  Exceptions(const ClassSet& set, const Posterior& posterior);

  /// What is to be added to P(both).
  [[nodiscard]] float shift(ClassId first, ClassId second) const;

 private:
  [[nodiscard]] double deviation_of(ClassId id) const;

  const ClassSet& set_;
  std::vector<float> residuals_;  ///< by link: how far its pair's surveys move their phi coefficient
};

}  // namespace credence::classes
