// The mark that Windows programs put at the start of UTF-8 text.
#pragma once

#include <string_view>

namespace credence {

[[nodiscard]] inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

}  // namespace credence
