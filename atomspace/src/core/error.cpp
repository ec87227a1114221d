// Lays out a message with its place in the user's text.
#include "credence/atomspace/error.hpp"

#include <fmt/format.h>

#include <utility>

#include "credence/atomspace/controls.hpp"

namespace credence {
namespace {

/// A line may be megabytes long, so only this many characters on either side of the caret are shown.
constexpr std::size_t shown_around = 100;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

/// Control characters from a file must not reach the terminal. Each becomes one '?', so columns stay.
std::string masked(std::string_view text) {
  std::string shown;
  for (std::size_t at = 0; at < text.size();) {
    const auto control = text[at] == '\t' ? std::nullopt : control_at(text, at);
    shown += control ? '?' : text[at];
    at += control ? control->bytes : 1;
  }
  return shown;
}

std::string excerpt_with_caret(const std::string& excerpt, std::size_t column) {
  const std::size_t first = column > shown_around ? column - shown_around : 1;
  std::string text = first > 1 ? "..." : "";
  std::string caret(text.size(), ' ');
  std::size_t at = 0;
  for (const char byte : excerpt) {
    const bool starts = !continues_character(byte);
    if (starts) ++at;
    if (at < first) continue;
    if (at > column + shown_around) {
      text += "...";
      break;
    }
    text += byte;
    if (starts && at < column) caret += byte == '\t' ? '\t' : ' ';
  }
  return column == 0 ? "\n  " + text : fmt::format("\n  {}\n  {}^", text, caret);
}

}  // namespace

std::string describe(const Position& position, const std::string& message) {
  std::string place = masked(position.file);
  if (position.line != 0) {
    place += fmt::format("{}{}", place.empty() ? "line " : ":", position.line);
    if (position.column != 0) place += fmt::format(":{}", position.column);
  }
  std::string text = place.empty() ? message : place + ": " + message;
  if (!position.excerpt.empty()) text += excerpt_with_caret(masked(position.excerpt), position.column);
  return text;
}

Error::Error(Kind kind, const std::string& message, Position position)
    : std::runtime_error(describe(position, message)),
      kind_(kind),
      message_(message),
      position_(std::move(position)) {}

}  // namespace credence
