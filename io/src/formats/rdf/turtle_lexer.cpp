// Names in capitals are the productions of the Turtle grammar.
#include "formats/rdf/turtle_lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/rdf/iri.hpp"
#include "parsing/parsing.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

[[noreturn]] void refuse_rdf(std::size_t offset, std::string_view cause) {
  throw Fault({offset, fmt::format("this is not valid RDF: {}", cause)});
}

/// PN_CHARS_BASE, beyond ASCII.
bool is_wide_name_start(char32_t code) {
  constexpr auto ranges = std::to_array<std::pair<char32_t, char32_t>>({{0xC0, 0xD6},
                                                                        {0xD8, 0xF6},
                                                                        {0xF8, 0x2FF},
                                                                        {0x370, 0x37D},
                                                                        {0x37F, 0x1FFF},
                                                                        {0x200C, 0x200D},
                                                                        {0x2070, 0x218F},
                                                                        {0x2C00, 0x2FEF},
                                                                        {0x3001, 0xD7FF},
                                                                        {0xF900, 0xFDCF},
                                                                        {0xFDF0, 0xFFFD},
                                                                        {0x10000, 0xEFFFF}});
  return std::ranges::any_of(ranges, [&](auto range) { return code >= range.first && code <= range.second; });
}

/// What PN_CHARS adds to that.
bool is_wide_name_mark(char32_t code) {
  return code == 0xB7 || (code >= 0x300 && code <= 0x36F) || code == 0x203F || code == 0x2040;
}

bool is_one_of(char byte, std::string_view bytes) { return bytes.find(byte) != std::string_view::npos; }

constexpr auto iri_bytes = [] {
  std::array<bool, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) table[byte] = fits_in_iri(static_cast<char>(byte));
  return table;
}();

}  // namespace

char TurtleLexer::peek_in_line() {
  while (byte_at(at_) == ' ' || byte_at(at_) == '\t') ++at_;
  if (byte_at(at_) == '#') {
    while (!at_end() && text_[at_] != '\n' && text_[at_] != '\r') ++at_;
  }
  return byte_at(at_);
}

char TurtleLexer::peek() {
  for (;; ++at_) {
    const char next = peek_in_line();
    if (next != '\n' && next != '\r') return next;
    if (next == '\n') ++line_;
  }
}

bool TurtleLexer::take(std::string_view start) {
  if (!looking_at(start)) return false;
  at_ += start.size();
  return true;
}

void TurtleLexer::fail_expecting(std::string_view what) const {
  refuse_rdf(at_, fmt::format("expected {}{}", what, at_end() ? "; is the text cut off?" : ""));
}

std::string_view TurtleLexer::take_iri() {
  if (!take("<")) fail_expecting("an IRI in angle brackets");
  const auto plain_run = [&] {
    const std::size_t begin = at_;
    std::size_t end = begin;
    while (end < text_.size() && iri_bytes[static_cast<unsigned char>(text_[end])]) ++end;
    at_ = end;
    return text_.substr(begin, end - begin);
  };
  std::string_view iri = plain_run();
  if (looking_at("\\")) {
    for (iri_ = iri; looking_at("\\"); iri_ += plain_run()) {
      const std::size_t escape = at_;
      take_code_point(iri_);
      if (!fits_in_iri(iri_.back())) refuse_rdf(escape, "an IRI cannot hold this character");
    }
    iri = iri_;
  }
  if (at_end()) fail_expecting("'>'");
  if (!take(">")) refuse_rdf(at_, "an IRI cannot hold this character; a blank, for one, is written %20");
  return iri;
}

void TurtleLexer::take_code_point(std::string& out) {
  const std::size_t size = looking_at("\\u") ? 4 : looking_at("\\U") ? 8 : 0;
  if (size == 0) refuse_rdf(at_, "this escape is unknown");
  const std::optional<std::uint32_t> code = parse_hex(text_.substr(at_ + 2, size));
  if (!code || at_ + 2 + size > text_.size() || !append_character(out, *code))
    refuse_rdf(at_, "this escape names no character");
  at_ += 2 + size;
}

void TurtleLexer::take_escape(std::string& out) {
  constexpr std::string_view letters = "tbnrf\"'\\";
  constexpr std::string_view bytes = "\t\b\n\r\f\"'\\";
  const std::size_t known = letters.find(byte_at(at_ + 1));
  if (known == std::string_view::npos) return take_code_point(out);
  out += bytes[known];
  at_ += 2;
}

std::string_view TurtleLexer::take_string() {
  const std::size_t open = at_;
  const bool is_long = looking_at(R"(""")") || looking_at("'''");
  const std::string_view quotes = text_.substr(at_, is_long ? 3 : 1);
  at_ += quotes.size();
  string_.clear();
  while (byte_at(at_) != quotes.front() || !take(quotes)) {
    const char next = byte_at(at_);
    if (at_end() || (!is_long && (next == '\n' || next == '\r')))
      refuse_rdf(open, "this string is never closed");
    if (next == '\\') {
      take_escape(string_);
      continue;
    }
    if (next == '\n') ++line_;
    string_ += text_[at_++];
  }
  return string_;
}

std::string_view TurtleLexer::take_language() {
  const std::size_t begin = at_;
  const auto is_alphanumeric = [](char byte) { return is_letter(byte) || is_digit(byte); };
  while (is_letter(byte_at(at_))) ++at_;
  if (at_ == begin) fail_expecting("a language");
  while (byte_at(at_) == '-' && is_alphanumeric(byte_at(at_ + 1))) {
    ++at_;
    while (is_alphanumeric(byte_at(at_))) ++at_;
  }
  return text_.substr(begin, at_ - begin);
}

std::size_t TurtleLexer::name_step(Name kind, bool first) const {
  const char next = byte_at(at_);
  if (is_letter(next)) return 1;
  if (is_digit(next) || next == '_') return first && kind == Name::Prefix ? 0 : 1;
  if (next == '-' || next == '.') return first ? 0 : 1;
  if (static_cast<unsigned char>(next) >= 0x80) {
    const char* end = text_.data() + at_;
    const char32_t code = boost::locale::utf::utf_traits<char>::decode(end, text_.data() + text_.size());
    const bool fits = is_wide_name_start(code) || (!first && is_wide_name_mark(code));
    return fits ? static_cast<std::size_t>(end - text_.data()) - at_ : 0;
  }
  if (kind != Name::Local) return 0;
  if (next == '%') return at_ + 3 <= text_.size() && parse_hex(text_.substr(at_ + 1, 2)) ? 3 : 0;
  if (next == '\\') return is_one_of(byte_at(at_ + 1), "_~.-!$&'()*+,;=/?#@%") ? 2 : 0;
  return next == ':' ? 1 : 0;
}

std::string_view TurtleLexer::take_name(Name kind) {
  const std::size_t begin = at_;
  std::size_t end = at_;  // a name may hold dots, but not end in one
  while (const std::size_t step = name_step(kind, at_ == begin)) {
    if (text_[at_] != '.') end = at_ + step;
    at_ += step;
  }
  at_ = end;
  return text_.substr(begin, end - begin);
}

std::string_view TurtleLexer::take_word() { return take_name(Name::Prefix); }

std::string_view TurtleLexer::take_blank_label() {
  const std::string_view label = take_name(Name::Label);
  if (label.empty()) fail_expecting("the label of a blank node");
  return label;
}

std::string_view TurtleLexer::take_local_name() {
  const std::string_view name = take_name(Name::Local);
  if (!is_one_of('\\', name)) return name;
  local_name_ = name;
  std::erase(local_name_, '\\');
  return local_name_;
}

std::size_t TurtleLexer::after_digits(std::size_t at) const {
  while (is_digit(byte_at(at))) ++at;
  return at;
}

std::string_view TurtleLexer::take_number() {
  const auto after_sign = [&](std::size_t at) { return is_one_of(byte_at(at), "+-") ? at + 1 : at; };
  const auto after_exponent = [&](std::size_t at) {
    const bool has_one = is_one_of(byte_at(at), "eE") && is_digit(byte_at(after_sign(at + 1)));
    return has_one ? after_digits(after_sign(at + 1)) : at;
  };
  const std::size_t begin = at_;
  const std::size_t digits = after_sign(begin);
  std::size_t end = after_digits(digits);
  // A dot with neither a digit nor an exponent after it ends the statement.
  if (byte_at(end) == '.' &&
      (is_digit(byte_at(end + 1)) || (end > digits && after_exponent(end + 1) > end + 1)))
    end = after_digits(end + 1);
  if (end > digits) at_ = after_exponent(end);
  return text_.substr(begin, at_ - begin);
}

}  // namespace credence
