// Comments, strings and skipped code. Nothing here recurses, whatever the nesting.
#include "formats/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "credence/atomspace/controls.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

/// The escapes of one letter, and the byte that each stands for.
struct Escapes {
  std::string_view letters;
  std::string_view bytes;
};

constexpr Escapes guile_escapes{"\"\\ntrabfv|(0", {"\"\\\n\t\r\a\b\f\v|(\0", 12}};
constexpr Escapes metta_escapes{"\"\\ntr'", "\"\\\n\t\r'"};

bool ends_plain_run(char byte) {
  return static_cast<unsigned char>(byte) < ' ' || byte == '"' || byte == '\\';
}

}  // namespace

std::size_t Lexer::wide_blank_size() const {
  return looking_at("\xC2\xA0") ? 2 : looking_at("\xEF\xBB\xBF") ? 3 : 0;
}

std::size_t Lexer::end_of_line() const {
  return static_cast<std::size_t>(
      std::find_if(text_.begin() + at_, text_.end(), [](char byte) { return byte == '\n' || byte == '\r'; }) -
      text_.begin());
}

std::string_view Lexer::trailing_mark() const {
  std::size_t start = at_;
  while (start < text_.size() && (text_[start] == ' ' || text_[start] == '\t')) ++start;
  return text_.substr(start).starts_with(";@") ? text_.substr(start, end_of_line() - start)
                                               : std::string_view();
}

Token Lexer::peek_past_plain_comments(bool marks) {
  while (at_ < text_.size()) {
    switch (class_of(text_[at_])) {
      case Class::Newline:
        ++line_;
        [[fallthrough]];
      case Class::Blank:
        ++at_;
        break;
      case Class::Comment:
        if (marks && looking_at(";@")) return Token::Mark;
        skip_line();
        break;
      case Class::Hash:
        if (dialect_ != Dialect::Scheme || !(looking_at("#|") || looking_at("#!"))) return Token::Symbol;
        skip_block_comment();
        break;
      case Class::Wide:
        if (wide_blank_size() == 0) return Token::Symbol;
        at_ += wide_blank_size();
        break;
      case Class::Control:
        fail(at_, "a control character; the file is binary, or UTF-16 without a byte-order mark");
      default:
        return peek();
    }
  }
  return Token::End;
}

Token Lexer::peek_past_comments(bool marks) {
  for (;;) {
    const Token token = peek_past_plain_comments(marks);
    if (dialect_ != Dialect::Scheme || !looking_at("#;")) return token;
    skip_datum();
  }
}

void Lexer::skip_block_comment() {
  const std::size_t open = at_;
  const bool nests = looking_at("#|");
  at_ += 2;
  for (std::size_t depth = 1; depth > 0;) {
    if (at_ >= text_.size()) fail_unclosed(open, "comment");
    const bool opens = nests && looking_at("#|");
    const bool closes = looking_at(nests ? "|#" : "!#");
    if (text_[at_] == '\n') ++line_;
    depth = depth + (opens ? 1 : 0) - (closes ? 1 : 0);
    at_ += opens || closes ? 2 : 1;
  }
}

int Lexer::skip_token(Token token) {
  if (token == Token::String) {
    take_string();
  } else if (token != Token::Symbol) {
    take();
  } else if (dialect_ == Dialect::Scheme && looking_at("#\\") && at_ + 2 < text_.size() &&
             text_[at_ + 2] != '\n') {
    at_ += 3;  // a character, which may be a parenthesis
    take_symbol();
  } else {
    take_symbol();
  }
  return token == Token::Open ? 1 : token == Token::Close ? -1 : 0;
}

void Lexer::skip_datum() {
  const std::size_t open = at_;
  std::size_t pending = 0;
  std::ptrdiff_t depth = 0;
  do {
    const Token token = peek_past_plain_comments(false);
    if (token == Token::End) fail_unclosed(open, "comment");
    if (token == Token::Close && depth == 0) fail(open, "'#;' has nothing to comment out");
    if (looking_at("#;")) {
      at_ += 2;
      if (depth == 0) ++pending;
    } else if (looking_at("'") || looking_at("`")) {
      ++at_;
    } else if ((depth += skip_token(token)) == 0) {
      --pending;
    }
  } while (pending > 0);
}

void Lexer::skip_form(std::size_t open) {
  for (std::ptrdiff_t depth = 1; depth > 0;) {
    const Token token = peek();
    if (token == Token::End) fail_unclosed(open);
    depth += skip_token(token);
  }
}

void Lexer::take_close(std::size_t open, std::string_view form) {
  const Token token = peek();
  if (token == Token::End) fail_unclosed(open);
  if (token != Token::Close) fail(at_, fmt::format("expected ')' to close {}", quoted_for_message(form)));
  take();
}

void Lexer::fail_unclosed(std::size_t open, std::string_view what) {
  ran_out_ = true;
  fail(open, fmt::format("this {} is never closed; is the text cut off?", what));
}

void Lexer::take_wide_symbol() {
  while (at_ < text_.size() && class_of(text_[at_]) <= Class::Wide && wide_blank_size() == 0) ++at_;
}

std::string_view Lexer::take_string() {
  const std::size_t open = at_++;
  const auto plain_run = [&] {
    const std::size_t begin = at_;
    std::size_t end = begin;
    while (end < text_.size() && !ends_plain_run(text_[end])) ++end;
    if (end == text_.size()) fail_unclosed(open, "string");
    at_ = end;
    return std::string_view(text_.data() + begin, end - begin);
  };
  std::string_view content = plain_run();
  if (text_[at_] != '"') {
    for (unescaped_ = content; text_[at_] != '"'; unescaped_ += plain_run()) {
      if (text_[at_] == '\\') {
        take_escape();
        continue;
      }
      if (looking_at("\r\n")) ++at_;
      if (text_[at_] == '\n') ++line_;
      unescaped_ += text_[at_++];
    }
    content = unescaped_;
  }
  ++at_;
  return content;
}

/// An unknown escape stands for itself, backslash and all.
void Lexer::take_escape() {
  const char letter = ++at_ < text_.size() ? text_[at_] : '\0';
  const Escapes& escapes = dialect_ == Dialect::Scheme ? guile_escapes : metta_escapes;
  if (const std::size_t known = escapes.letters.find(letter); known != std::string_view::npos) {
    unescaped_ += escapes.bytes[known];
    ++at_;
  } else if (dialect_ == Dialect::Scheme && (letter == '\n' || looking_at("\r\n"))) {
    at_ += letter == '\n' ? 1 : 2;  // the string goes on without a line end
    ++line_;
  } else if (!take_code_point(letter)) {
    unescaped_ += '\\';
  }
}

bool Lexer::take_code_point(char letter) {
  constexpr std::size_t most_braced_digits = 8;
  const bool braced = dialect_ == Dialect::Metta && looking_at("u{");
  const std::size_t first = at_ + (braced ? 2 : 1);
  std::size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 6 : 0;
  if (braced) digits = text_.substr(first, most_braced_digits + 1).find('}');
  if (first > text_.size() || digits > text_.size() - first) return false;
  const std::optional<std::uint32_t> code = parse_hex(text_.substr(first, digits));
  if (!code || !append_character(unescaped_, *code)) return false;
  at_ = first + digits + (braced ? 1 : 0);
  return true;
}

std::string_view Lexer::take_number(std::size_t open, std::string_view what, std::size_t& offset) {
  const Token token = peek();
  offset = at_;
  const std::string_view symbol = take_symbol();
  if (at_ == text_.size()) fail_unclosed(open);
  if (token != Token::Symbol) fail(offset, fmt::format("expected a number: the {}", what));
  return symbol;
}

std::string opening_like(std::string_view text, std::size_t open) {
  const std::size_t start = text.substr(0, open).find_last_not_of(" \t") + 1;
  const bool starts_line = start == 0 || text[start - 1] == '\n';
  return fmt::format("\n{}(", starts_line ? text.substr(start, open - start) : "");
}

void append_quoted(std::string& out, std::string_view name) {
  out += '"';
  std::size_t written = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const std::optional<ControlCharacter> control = control_at(name, at);
    if (!control && name[at] != '"' && name[at] != '\\') continue;
    out += name.substr(written, at - written);
    written = at + (control ? control->bytes : 1);
    if (const std::size_t known = guile_escapes.bytes.find(name[at]);
        known != std::string_view::npos && name[at] != '\0') {
      out += {'\\', guile_escapes.letters[known]};
    } else if (control) {
      out += control->code < 0x80 ? fmt::format("\\x{:02x}", control->code)
                                  : fmt::format("\\u{:04x}", control->code);
    }
  }
  out += name.substr(written);
  out += '"';
}

bool is_unfinished_expression(std::string_view text) {
  Lexer lexer(text, 0, Lexer::Dialect::Scheme);
  try {
    for (Token token = lexer.peek(); token != Token::End && token != Token::Close; token = lexer.peek()) {
      if (token == Token::Open) {
        lexer.take();
        lexer.skip_form(0);
      } else if (token == Token::String) {
        lexer.take_string();
      } else {
        lexer.take_symbol();
      }
    }
  } catch (const Fault&) {  // any other fault is for the parser to report
  }
  return lexer.ran_out();
}

}  // namespace credence
