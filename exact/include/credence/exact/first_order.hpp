// The count of a probability, from the variances of its strengths: the delta method, in forward mode.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "credence/exact/circuit.hpp"

namespace credence::exact {

/// Each gate keeps its derivatives by the few strengths that matter most, those of several coins first, and
/// pools the others. So any number of questions take one pass together. The circuit may grow between calls.
class FirstOrder {
 public:
  explicit FirstOrder(const Circuit& circuit) : circuit_(circuit) {}

  /// The wire's probability, with the count of the Beta that is as wide.
  [[nodiscard]] TruthValue value_of(Wire wire);

 private:
  /// How far one standard deviation of a strength moves a gate, in units of `scale_of` that gate.
  struct Term {
    ground::StrengthId strength;
    float shift;
  };
  struct Terms {
    std::size_t first = 0;
    std::uint32_t count = 0;
    float pooled = 0;  ///< the standard deviation that the other strengths give
  };

  [[nodiscard]] double scale_of(std::uint32_t gate) const;
  [[nodiscard]] Terms propagate(std::uint32_t place);
  [[nodiscard]] double pool_the_least(std::size_t first);
  [[nodiscard]] bool is_shared(ground::StrengthId strength);

  const Circuit& circuit_;
  std::vector<Terms> gates_;
  std::vector<Term> terms_;  ///< those of a gate are in the order of their strengths
  std::vector<std::uint8_t> coin_counts_;
};

/// The count of the Beta with this mean and variance. It is never unknown, and certain only without variance.
[[nodiscard]] double count_for(Chance mean, double deviation);

}  // namespace credence::exact
