// The tokens of Atomese and MeTTa, which are both written in parentheses.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "parsing/parsing.hpp"

namespace credence {

enum class Token : std::uint8_t { Symbol, Open, Close, String, End, Mark };

class Lexer {
 public:
  enum class Dialect : bool { Scheme, Metta };

  Lexer(std::string_view text, std::size_t begin, Dialect dialect)
      : text_(text), at_(begin), dialect_(dialect) {}

  /// Moves past blanks and comments, and tells what comes next.
  Token peek() { return peek(false); }
  /// The same, but a comment that opens with ";@" is a Mark.
  Token peek_or_mark() { return peek(true); }

  /// Takes the parenthesis that `peek` found.
  void take() { ++at_; }
  std::string_view take_symbol() {
    const std::size_t begin = at_;
    while (at_ < text_.size() && class_of(text_[at_]) <= Class::Hash) ++at_;
    if (at_ < text_.size() && class_of(text_[at_]) == Class::Wide) take_wide_symbol();
    return text_.substr(begin, at_ - begin);
  }
  /// The symbol that should be a number within the form that opened at `open`. It sets `offset` to its start.
  std::string_view take_number(std::size_t open, std::string_view what, std::size_t& offset);
  /// The result is valid until the next string is taken.
  std::string_view take_string();
  /// The rest of the line, which is not taken.
  [[nodiscard]] std::string_view rest_of_line() const { return text_.substr(at_, end_of_line() - at_); }
  /// The Mark that follows on the same line, if any.
  [[nodiscard]] std::string_view trailing_mark() const;
  void skip_line() { at_ = end_of_line(); }
  /// Skips to the end of the form that opened at `open`.
  void skip_form(std::size_t open);
  /// Takes the closing parenthesis of the form that opened at `open`.
  void take_close(std::size_t open, std::string_view form);

  [[nodiscard]] std::size_t offset() const { return at_; }
  /// How many line ends lie behind.
  [[nodiscard]] std::uint32_t line() const { return line_; }
  /// Whether a fault came of the text ending too soon.
  [[nodiscard]] bool ran_out() const { return ran_out_; }

  [[noreturn]] static void fail(std::size_t offset, std::string message) {
    throw Fault({offset, std::move(message)});
  }
  /// For the form, string or comment that opened at `open`.
  [[noreturn]] void fail_unclosed(std::size_t open, std::string_view what = "parenthesis");

 private:
  /// A Wide byte may start a no-break space or a byte-order mark, which count as blanks.
  enum class Class : std::uint8_t { Plain, Hash, Wide, Blank, Newline, Comment, Open, Close, Quote, Control };

  static constexpr std::array<Class, 256> classes = [] {
    std::array<Class, 256> table{};
    for (std::size_t byte = 0; byte < ' '; ++byte) table[byte] = Class::Control;
    for (const unsigned char byte : {' ', '\t', '\r', '\f', '\v', '\x1a'}) table[byte] = Class::Blank;
    table[0xC2] = table[0xEF] = Class::Wide;
    table['#'] = Class::Hash;
    table['\n'] = Class::Newline;
    table[';'] = Class::Comment;
    table['('] = Class::Open;
    table[')'] = Class::Close;
    table['"'] = Class::Quote;
    return table;
  }();

  static Class class_of(char byte) { return classes[static_cast<unsigned char>(byte)]; }

  Token peek(bool marks) {
    for (; at_ < text_.size(); ++at_) {
      const Class next = class_of(text_[at_]);
      if (next == Class::Blank) continue;
      if (next == Class::Open) return Token::Open;
      if (next == Class::Close) return Token::Close;
      if (next == Class::Quote) return Token::String;
      if (next == Class::Plain) return Token::Symbol;
      if (next != Class::Newline) return peek_past_comments(marks);
      ++line_;
    }
    return Token::End;
  }

  Token peek_past_comments(bool marks);
  /// Stops at "#;" too, which it calls a Symbol.
  Token peek_past_plain_comments(bool marks);
  void skip_block_comment();
  void skip_datum();
  /// Returns the change in depth.
  int skip_token(Token token);
  void take_wide_symbol();
  void take_escape();
  /// An escape by number, which opens with `letter`. Returns false, with nothing taken, for any other.
  bool take_code_point(char letter);
  [[nodiscard]] std::size_t wide_blank_size() const;
  [[nodiscard]] std::size_t end_of_line() const;
  [[nodiscard]] bool looking_at(std::string_view start) const { return text_.substr(at_).starts_with(start); }

  std::string_view text_;
  std::size_t at_;
  std::uint32_t line_ = 0;
  Dialect dialect_;
  bool ran_out_ = false;
  std::string unescaped_;
};

/// What `Piece::opening` should be, for statements that are indented like the one at `open`.
[[nodiscard]] std::string opening_like(std::string_view text, std::size_t open);

/// Appends `name` in double quotes, such that `take_string` gives it back.
void append_quoted(std::string& out, std::string_view name);

/// Whether Atomese text stops inside an expression, a string or a block comment.
[[nodiscard]] bool is_unfinished_expression(std::string_view text);

}  // namespace credence
