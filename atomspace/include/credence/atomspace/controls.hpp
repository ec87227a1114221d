// The characters that a terminal obeys instead of showing them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace credence {

struct ControlCharacter {
  std::uint32_t code;
  std::size_t bytes;
};

/// By its first byte, whether a character of UTF-8 may be one. It spares most text any decoding.
inline constexpr auto may_start_control = [] {
  std::array<bool, 256> table{};
  for (std::size_t byte = 0; byte < ' '; ++byte) table[byte] = true;
  table[0x7F] = table[0xC2] = table[0xD8] = table[0xE2] = true;
  return table;
}();

/// The character that starts at `at`, if it is a C0 or C1 control, a line or paragraph separator, or has
/// Unicode's property Bidi_Control, which reorders the text around it.
[[nodiscard]] constexpr std::optional<ControlCharacter> control_at(std::string_view text, std::size_t at) {
  const auto lead = static_cast<unsigned char>(text[at]);
  if (!may_start_control[lead]) return std::nullopt;
  if (lead < 0x80) return ControlCharacter{lead, 1};
  const std::size_t bytes = lead < 0xE0 ? 2 : 3;
  if (at + bytes > text.size()) return std::nullopt;
  std::uint32_t code = lead & 0x1FU;
  for (const char trail : text.substr(at + 1, bytes - 1)) {
    if ((static_cast<unsigned char>(trail) & 0xC0U) != 0x80U) return std::nullopt;
    code = code << 6U | (static_cast<unsigned char>(trail) & 0x3FU);
  }
  const bool control = code <= 0x9F || code == 0x61C || code == 0x200E || code == 0x200F ||
                       (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return control ? std::optional(ControlCharacter{code, bytes}) : std::nullopt;
}

[[nodiscard]] constexpr bool has_control(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (may_start_control[static_cast<unsigned char>(text[at])] && control_at(text, at)) return true;
  }
  return false;
}

}  // namespace credence
