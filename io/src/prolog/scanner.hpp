// Splits ProbLog, or the short form, into tokens. The two differ only here and in how names get their types.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "credence/atomspace/atom_space.hpp"
#include "parsing/parsing.hpp"
#include "prolog/operators.hpp"

namespace credence::prolog {

struct Lexeme {
  enum class Kind : std::uint8_t {
    Name,
    Quoted,
    Variable,
    Number,
    TypePrefix,  ///< in the short form, `Word:` before a name
    Open,
    Close,
    OpenList,
    CloseList,
    Comma,
    Bar,
    FullStop,
    End,
  };

  Kind kind = Kind::End;
  bool is_functor = false;  ///< its arguments follow
  std::string_view text;    ///< without quotes or escapes; a Number is in decimal
  std::size_t offset = 0;
  const Operator* op = nullptr;
};

[[noreturn]] inline void refuse(std::size_t offset, std::string message) {
  throw Fault({offset, std::move(message)});
}

/// Throws a Fault at text that is no token.
class Scanner {
 public:
  /// With a `base` the text is in the short form, where a name runs up to the next comma or bracket.
  Scanner(std::string_view text, std::size_t offset, const AtomSpace* base = nullptr)
      : text_(text), at_(offset), base_(base) {}

  void next(Lexeme& lexeme);
  /// Passes blanks and comments, but stops at the mark of an export, a comment that opens with "%@".
  void skip_to_clause();
  /// Passes the rest of the line, and returns it.
  std::string_view take_line();
  /// The mark that ends the line, if one comes next.
  std::string_view take_trailing_mark();
  void move_to(std::size_t offset) { at_ = offset; }
  /// Ends the life of the lexemes so far.
  void release() {
    if (!spellings_.empty()) spellings_.clear();
  }

  [[nodiscard]] std::size_t offset() const { return at_; }
  [[nodiscard]] bool at_end() const { return at_ == text_.size(); }
  [[nodiscard]] bool at_mark() const { return text_.substr(at_).starts_with("%@"); }
  [[nodiscard]] bool is_short_form() const { return base_ != nullptr; }

 private:
  template <class Rule>
  bool take();
  template <class Rule>
  [[nodiscard]] std::string_view peek() const;

  Lexeme::Kind scan_program(Lexeme& lexeme);
  Lexeme::Kind scan_symbol(Lexeme& lexeme);
  Lexeme::Kind scan_short_form(Lexeme& lexeme);
  std::string_view scan_number();
  std::string_view scan_quoted();
  std::string_view unescaped(std::string_view content, char quote);
  [[nodiscard]] std::string_view since(std::size_t start) const {
    return {text_.data() + start, at_ - start};
  }

  std::string_view text_;
  std::size_t at_;
  const AtomSpace* base_;
  std::string brackets_;  ///< those that are open, in the short form
  bool after_type_ = false;
  std::deque<std::string> spellings_;  ///< the texts of lexemes that are not spelt as they are written
};

/// Whether ProbLog reads all of `text` as one name, or as one variable.
[[nodiscard]] bool is_plain_name(std::string_view text);
[[nodiscard]] bool is_variable_name(std::string_view text);

}  // namespace credence::prolog
