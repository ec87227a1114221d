// The terminals of RDF 1.1 Turtle, of which N-Triples uses a few.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace credence {

/// Each `take` starts at the present byte, so skip blanks first. A text that it gives is valid until the same
/// function is called again. Bad input throws a Fault.
class TurtleLexer {
 public:
  TurtleLexer(std::string_view text, std::size_t begin) : text_(text), at_(begin) {}

  /// Moves past blanks, line ends and comments, and gives the next byte.
  char peek();
  /// The same, but it stops at the end of the line.
  char peek_in_line();
  [[nodiscard]] bool at_end() const { return at_ == text_.size(); }
  [[nodiscard]] bool looking_at(std::string_view start) const { return text_.substr(at_).starts_with(start); }
  /// Takes these bytes if they come next.
  bool take(std::string_view start);

  /// What stands between the angle brackets.
  std::string_view take_iri();
  std::string_view take_string();
  /// What follows the '@'.
  std::string_view take_language();
  /// What follows the "_:".
  std::string_view take_blank_label();
  /// A prefix without its colon, or a keyword. It may be empty.
  std::string_view take_word();
  /// What follows the colon of a prefixed name.
  std::string_view take_local_name();
  /// Empty where no number comes next.
  std::string_view take_number();

  [[nodiscard]] std::size_t offset() const { return at_; }
  /// Goes back within the present line.
  void rewind(std::size_t offset) { at_ = offset; }
  /// How many line ends lie behind.
  [[nodiscard]] std::uint32_t line() const { return line_; }

  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  enum class Name : std::uint8_t { Prefix, Label, Local };

  /// 0 past the end.
  [[nodiscard]] char byte_at(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  [[nodiscard]] std::size_t after_digits(std::size_t at) const;
  /// The bytes of the next character or escape if the name may hold it there, or else 0.
  [[nodiscard]] std::size_t name_step(Name kind, bool first) const;
  std::string_view take_name(Name kind);
  void take_code_point(std::string& out);
  void take_escape(std::string& out);

  std::string_view text_;
  std::size_t at_;
  std::uint32_t line_ = 0;
  std::string iri_;
  std::string string_;
  std::string local_name_;
};

}  // namespace credence
