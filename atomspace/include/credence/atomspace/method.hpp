// How an answer was found.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace credence {

enum class Method : std::uint8_t {
  Asserted,   ///< it is the evidence, and no rule bears on it
  Exact,      ///< its probability over all worlds
  Sampled,    ///< the share of sampled worlds in which it holds
  Bound,      ///< the probability of its best proof
  Estimated,  ///< it rests on PLN's rules or on a learned theory
};

[[nodiscard]] constexpr std::string_view name_of(Method method) {
  constexpr std::array<std::string_view, 5> names{"asserted", "exact", "sampled", "bound", "estimated"};
  return names[static_cast<std::size_t>(method)];
}

}  // namespace credence
