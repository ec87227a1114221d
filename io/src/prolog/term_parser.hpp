// Turns tokens into the tree of one clause, by operator precedence (Pratt's method).
#pragma once

#include <span>
#include <vector>

#include "prolog/scanner.hpp"

namespace credence::prolog {

/// An operator is a Name with its operands as arguments. A chain of `,` or of `;` is one term with all of its
/// operands, so that a long body is not a deep one.
struct Term {
  enum class Kind : std::uint8_t {
    Name,
    Quoted,
    Variable,  ///< with arguments, a link type or a variable predicate
    Number,
    Typed,  ///< in the short form: the text is a type, and the argument a name
    List,
    PartialList,  ///< the last argument is the tail
  };

  Kind kind = Kind::Name;
  bool is_compound = false;  ///< also `f()`
  bool is_negative = false;  ///< of a Number
  std::uint16_t depth = 0;
  std::uint32_t arity = 0;
  std::size_t first = 0;  ///< of its arguments, in the parser; for `_`, its number in the clause
  std::string_view text;
  std::size_t offset = 0;  ///< of the name or operator

  /// A quoted name is never special.
  [[nodiscard]] bool is(std::string_view name) const { return kind == Kind::Name && text == name; }
  [[nodiscard]] bool is(std::string_view name, std::size_t arguments) const {
    return arity == arguments && is(name);
  }
  [[nodiscard]] bool is_chain(std::string_view name) const { return arity >= 2 && is(name); }
  [[nodiscard]] bool is_negation() const { return is("\\+", 1) || is("not", 1); }
  [[nodiscard]] bool is_implication() const { return is(typed_arrow, 2) || is(printed_arrow, 2); }
  [[nodiscard]] bool is_name() const { return kind == Kind::Name || kind == Kind::Quoted; }
};

class TermParser {
 public:
  explicit TermParser(Scanner& scanner) : scanner_(scanner) {}

  /// Reads up to and with the full stop, or all of a text in the short form. It ends the life of earlier
  /// terms, and throws a Fault at a syntax error.
  Term read();

  [[nodiscard]] std::span<Term> arguments(const Term& term) {
    return term.arity == 0 ? std::span<Term>() : std::span(parts_).subspan(term.first, term.arity);
  }
  /// Every term within the last that was read.
  [[nodiscard]] std::span<const Term> parts() const { return parts_; }

 private:
  /// What ends a term here, though it is an operator elsewhere.
  enum class Ending : std::uint8_t { None, Comma, CommaOrBar };

  Term parse(int most, Ending ending);
  Term parse_operand(int most, Ending ending);
  Term parse_prefixed(const Lexeme& name, int most, Ending ending);
  Term parse_arguments(Term functor);
  Term parse_list(std::size_t offset);
  /// Gives `term` the arguments on the stack from `start`.
  Term finish(Term term, std::size_t start);
  [[nodiscard]] const Operator* infix_ahead(Ending ending) const;
  [[nodiscard]] bool operand_ahead() const;
  void advance() { scanner_.next(ahead_); }
  bool take(Lexeme::Kind kind);
  [[noreturn]] void refuse_ahead(std::string_view complaint) const;

  Scanner& scanner_;
  Lexeme ahead_;
  std::vector<Term> parts_;
  std::vector<Term> stack_;  ///< the arguments of the terms that are open
  std::size_t clause_offset_ = 0;
  std::size_t nesting_ = 0;
  std::size_t anonymous_ = 0;
};

}  // namespace credence::prolog
