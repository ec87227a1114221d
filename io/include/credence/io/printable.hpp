// Users' text on its way to a terminal.
#pragma once

#include <string>
#include <string_view>

namespace credence {

/// With '?' for each character that could upset a terminal.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace credence
