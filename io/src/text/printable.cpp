// Masks control characters and broken UTF-8.
#include "credence/io/printable.hpp"

#include "text/unicode.hpp"

namespace credence {

std::string printable(std::string_view text) {
  std::string shown(text);
  const bool valid = is_utf8(shown);
  for (char& byte : shown) {
    const auto code = static_cast<unsigned char>(byte);
    if (code < ' ' || code == 0x7F || (!valid && code > 0x7F)) byte = '?';
  }
  return shown;
}

}  // namespace credence
