// The one spelling that a name has in a space, however its accents were typed.
#pragma once

#include <string>
#include <string_view>

namespace credence {

/// In Unicode's normal form C. Bytes that are not UTF-8 stay as they are.
[[nodiscard]] std::string composed(std::string_view text);

}  // namespace credence
