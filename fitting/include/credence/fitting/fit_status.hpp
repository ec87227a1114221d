// How far the data fix a number that was fitted.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace credence {

enum class FitStatus : std::uint8_t {
  Fitted,
  NoData,        ///< nothing bears on it, so it is its prior
  Unidentified,  ///< other values explain the data as well, however many more there are of their kind
  Unconverged,
};

[[nodiscard]] constexpr std::string_view name_of(FitStatus status) {
  constexpr std::array<std::string_view, 4> names{"fitted", "no data", "unidentified", "unconverged"};
  return names[static_cast<std::size_t>(status)];
}

}  // namespace credence
