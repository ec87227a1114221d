// The hint that follows a mistyped name in a message.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace credence {

/// "; did you mean 'x'?" for the known word nearest to `word`, or "" where none is near.
[[nodiscard]] std::string did_you_mean(std::string_view word, std::span<const std::string> known);

}  // namespace credence
