// The probabilities that the overlap of two classes fixes, once their base rates are known.
#pragma once

#include <cstdint>

namespace credence::classes {

enum class Measure : std::uint8_t {
  Given,       ///< P(second | first)
  GivenNot,    ///< P(second | not first)
  Similarity,  ///< P(both) / P(either)
};

}  // namespace credence::classes
