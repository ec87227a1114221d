// Systematic sampling: each item is drawn with its own chance, at most once, and the number drawn is within 1
// of the sum of the chances.
#pragma once

#include <Eigen/Core>

#include <algorithm>
#include <numeric>
#include <vector>

#include "sample/generator.hpp"

namespace credence::theory {

class SystematicSampler {
 public:
  /// A chance above 1 counts as 1.
  explicit SystematicSampler(const Eigen::ArrayXf& chances)
      : chances_(chances.min(1)), sums_(chances.size()) {
    std::inclusive_scan(chances_.begin(), chances_.end(), sums_.begin(), std::plus(), 0.0);
  }

  /// Calls `take(item, multiple)`, where the multiple is the number of items that it stands for.
  template <class Take>
  void draw(Generator& generator, const Take& take) const {
    double point = generator.fraction();
    for (auto next = sums_.begin(); (next = std::upper_bound(next, sums_.end(), point++)) != sums_.end();
         ++next) {
      const auto item = static_cast<std::uint32_t>(next - sums_.begin());
      take(item, 1 / chances_[item]);
    }
  }

 private:
  Eigen::ArrayXf chances_;
  std::vector<double> sums_;
};

}  // namespace credence::theory
