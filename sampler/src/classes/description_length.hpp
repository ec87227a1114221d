// Which account of a set's told links is the briefer: PLN's, or that of the hidden factors.
#pragma once

#include <span>
#include <vector>

#include "credence/rules/classes/class_set.hpp"

namespace credence::classes {

/// Both accounts code each of a fixed sample of the links from the others. A spanning tree of the links tests
/// neither, so the saving counts once for each link beyond it.
class Contest {
 public:
  /// Scores PLN.
  explicit Contest(const ClassSet& set);

  /// Whether a perfect account would get any weight.
  [[nodiscard]] bool is_open() const;
  /// The factors' share of each answer, from the logarithm of the chance that they gave each link of the set.
  /// It rises smoothly from 0 to 1 with their saving.
  [[nodiscard]] double weight(std::span<const double> log_chances) const;

 private:
  [[nodiscard]] double surplus(double mean_saving) const;

  double cycles_;
  std::vector<std::uint32_t> scored_;
  std::vector<double> lengths_;  ///< PLN's, in nats, for each scored link
};

}  // namespace credence::classes
