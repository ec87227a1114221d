// The comments by which an Atomese export keeps its sources and tells conclusions from evidence:
//
//   ;@source 1 "census"
//   ;@k 800
//   (Inheritance (stv 0.9 0.8) (Concept "a") (Concept "b")) ;@from 1
//   (Inheritance (stv 0.7 0.5) (Concept "a") (Concept "c")) ;@conclusion
//
// Each line carries its own mark, so that lines can be filtered or added to, and other programs still read
// them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "formats/lexer.hpp"

namespace credence {

inline constexpr std::string_view source_mark = ";@source ";
inline constexpr std::string_view k_mark = ";@k ";
inline constexpr std::string_view from_mark = ";@from ";
inline constexpr std::string_view conclusion_mark = ";@conclusion";

/// The number that follows `mark` at the start of `line`.
[[nodiscard]] inline std::optional<std::string_view> number_after(std::string_view mark,
                                                                  std::string_view line) {
  if (!line.starts_with(mark)) return std::nullopt;
  line.remove_prefix(mark.size());
  const std::string_view number = line.substr(0, line.find_first_not_of("0123456789"));
  return number.empty() ? std::nullopt : std::optional(number);
}

/// The number and the name, unless the line is some other comment.
[[nodiscard]] inline std::optional<std::pair<std::string, std::string>> read_source_mark(
    std::string_view line) {
  const auto number = number_after(source_mark, line);
  if (!number) return std::nullopt;
  try {
    Lexer lexer(line, source_mark.size() + number->size(), Lexer::Dialect::Scheme);
    if (lexer.peek() != Token::String) return std::nullopt;
    return std::pair(std::string(*number), std::string(lexer.take_string()));
  } catch (const Fault&) {
    return std::nullopt;
  }
}

}  // namespace credence
