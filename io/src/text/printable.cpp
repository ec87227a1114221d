// Masks control characters and broken UTF-8.
#include "credence/io/printable.hpp"

#include "credence/atomspace/controls.hpp"
#include "text/unicode.hpp"

namespace credence {

std::string printable(std::string_view text) {
  std::string shown;
  const bool valid = is_utf8(text);
  for (std::size_t at = 0; at < text.size();) {
    const std::optional<ControlCharacter> control = control_at(text, at);
    shown += control || (!valid && static_cast<unsigned char>(text[at]) > 0x7F) ? '?' : text[at];
    at += control ? control->bytes : 1;
  }
  return shown;
}

}  // namespace credence
