// UTF-8, which all names are.
#pragma once

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

#include "credence/io/printable.hpp"
#include "text/words.hpp"

namespace credence {

[[nodiscard]] inline bool is_ascii(std::string_view text) {
  if (text.size() < word_bytes)
    return std::none_of(text.begin(), text.end(), [](char byte) { return (byte & 0x80) != 0; });
  std::uint64_t all_bits = word_at(text, text.size() - word_bytes);
  for (std::size_t at = 0; at + word_bytes < text.size(); at += word_bytes) all_bits |= word_at(text, at);
  return (all_bits & in_each_byte(0x80)) == 0;
}

[[nodiscard]] inline bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  if (is_ascii(text)) return true;
  for (const auto* at = text.begin(); at != text.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, text.end()))) return false;
  }
  return true;
}

/// Returns false for a value that is no character.
inline bool append_character(std::string& out, char32_t character) {
  namespace utf = boost::locale::utf;
  if (!utf::is_valid_codepoint(character)) return false;
  utf::utf_traits<char>::encode(character, std::back_inserter(out));
  return true;
}

/// Of ASCII.
[[nodiscard]] constexpr bool is_letter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}
[[nodiscard]] constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

/// The number that all of `digits` spell in base 16, as in an escape.
[[nodiscard]] inline std::optional<std::uint32_t> parse_hex(std::string_view digits) {
  std::uint32_t code = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), code, 16);
  return error == std::errc() && end == digits.data() + digits.size() ? std::optional(code) : std::nullopt;
}

/// Only ASCII letters change.
[[nodiscard]] inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

/// Calls `visit` with each of the words that blanks set apart.
template <class Visit>
void for_each_word(std::string_view text, const Visit& visit) {
  for (std::size_t at = 0; (at = text.find_first_not_of(' ', at)) != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find(' ', at) - at);
    visit(word);
    at += word.size();
  }
}

/// A short, printable form of the user's text, in quotes, for a message.
[[nodiscard]] inline std::string quoted_for_message(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::size_t size = std::min(text.size(), longest);
  while (size > 0 && size < text.size() && boost::locale::utf::utf_traits<char>::is_trail(text[size])) --size;
  return std::string(1, '\'')
      .append(printable(text.substr(0, size)))
      .append(size < text.size() ? "...'" : "'");
}

}  // namespace credence
