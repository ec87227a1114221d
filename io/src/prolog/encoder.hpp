// Makes the atoms that terms, goals and formulas stand for. docs/language.md gives the correspondence.
#pragma once

#include <optional>
#include <unordered_set>
#include <vector>

#include "parsing/parsing.hpp"
#include "prolog/names.hpp"
#include "prolog/term_parser.hpp"

namespace credence::prolog {

/// Throws a Fault, or an Error that belongs at `blame()`.
class Encoder {
 public:
  using Ref = Batch::Ref;

  /// What the short form takes from its surroundings.
  struct ShortForm {
    const AtomSpace& base;
    bool is_question = false;
  };

  Encoder(const Document& document, TermParser& parser, Piece& piece,
          std::optional<ShortForm> short_form = std::nullopt)
      : document_(document), parser_(parser), piece_(piece), short_form_(short_form) {}

  void begin_clause() {
    if (variables_) variables_.reset();
  }

  Ref term(const Term& term, Place place = Place::Argument);
  /// One goal or head. It refuses what cannot be one, such as a number.
  Ref goal(const Term& term);
  /// Goals joined by `,`, `;` and `\+`, in their order.
  Ref body(const Term& term);
  /// The same as And, Or and Absent, as questions and Implications have them.
  Ref formula(const Term& term, Place place);

  Ref link(std::string_view type, std::span<const Ref> members);
  Ref link(std::string_view type, std::initializer_list<Ref> members) {
    return link(type, {members.begin(), members.size()});
  }
  Ref number(double value);

  /// The type of a term such as `Inheritance(cat, pet)`, or nothing.
  [[nodiscard]] std::string_view link_type(const Term& term) const;
  /// Whether this is `Predicate:rain`, and not a variable with the operator `:`.
  [[nodiscard]] bool is_typed_node(const Term& term);
  [[nodiscard]] std::size_t blame() const { return blame_; }

 private:
  Ref leaf(const Term& term, Place place);
  Ref short_leaf(const Term& term, Place place);
  Ref variable(const Term& term);
  Ref node(Type type, const Term& name);
  Ref compound(const Term& term, Place place);
  Ref evaluation(Ref predicate, std::span<const Term> arguments);
  Ref list(const Term& term);
  Ref chain(const Term& term);
  /// Pushes `encode(operand)` for each operand of a chain, and of the chains of its kind within it.
  template <class Encode>
  void push_operands(const Term& term, const Encode& encode);
  /// Takes the members on the stack from `start`.
  Ref pop_link(Type type, std::size_t start);
  Batch& batch() { return piece_.batch; }

  const Document& document_;
  TermParser& parser_;
  Piece& piece_;
  std::optional<ShortForm> short_form_;
  std::vector<Ref> stack_;
  /// The names that the clause uses as variables, once a typed node has needed them.
  std::optional<std::unordered_set<std::string_view>> variables_;
  std::unordered_set<Type> new_types_;
  std::string spelling_;
  std::size_t blame_ = 0;
};

}  // namespace credence::prolog
