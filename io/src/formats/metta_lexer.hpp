// Steps through the expressions of MeTTa, and looks ahead in them for truth values, which have no keyword
// that announces them.
#pragma once

#include <optional>
#include <string_view>

#include "formats/lexer.hpp"

namespace credence {

/// The head of `(≞ ATOM (STV s c))`.
inline constexpr std::string_view metta_measure = "≞";

class MettaLexer : public Lexer {
 public:
  /// An expression whose parenthesis has been taken, and its first member too if that is a symbol.
  struct Opened {
    std::string_view head;
    std::size_t offset = 0;
    std::uint32_t line = 0;
  };

  MettaLexer(std::string_view text, std::size_t begin) : Lexer(text, begin, Dialect::Metta) {}

  Opened open();
  /// As `peek`, but the text must not end within the form.
  Token next_in(const Opened& form);
  /// Passes the next member of the form, if it has one.
  void skip_member(const Opened& form);

  // These take nothing.
  /// Empty unless the next member is an expression that opens with a symbol.
  [[nodiscard]] std::string_view next_head() const;
  /// If so, `open` may be called.
  [[nodiscard]] bool has_measure_next() { return peek() == Token::Open && next_head() == metta_measure; }
  [[nodiscard]] bool has_value_next() const;
  /// Whether the form is an atom with a truth value in numbers: as a pair, under ≞ or under a name.
  [[nodiscard]] bool is_valued(const Opened& form) const;
  /// By its head, such as stv, STV or CTV. With no number after it, that may be a function, as in (STV $x).
  [[nodiscard]] bool is_truth_value(const Opened& form) const;
  /// Where the rest of the form holds a truth value.
  [[nodiscard]] std::optional<std::size_t> find_value(const Opened& form) const;

 private:
  std::string_view take_head();
};

/// The atom that a bare symbol stands for in MeTTa.
[[nodiscard]] inline Batch::Ref metta_symbol(Batch& batch, std::string_view symbol) {
  return batch.node(symbol.starts_with('$') ? Type::Variable : Type::Concept, symbol);
}

/// The link type that a head stands for in MeTTa: that of a usual symbol such as "∧", or else the head
/// itself.
[[nodiscard]] std::string_view metta_connective(std::string_view head);

}  // namespace credence
