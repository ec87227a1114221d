// Atoms as the values of a rule's variables: numbers, lists and compound terms.
#pragma once

#include <atomic>
#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "credence/atomspace/atom_space.hpp"
#include "credence/rules/logic/term.hpp"

namespace credence::logic {

/// Whole numbers are kept apart, so that long ones lose no digits.
using Number = std::variant<std::int64_t, double>;

[[nodiscard]] inline double as_double(Number number) {
  return std::visit([](auto value) { return static_cast<double>(value); }, number);
}
[[nodiscard]] std::partial_ordering compare(Number first, Number second);

/// The value of each variable of a rule, or none.
using Registers = std::span<AtomId>;

/// A term such as `f(a, b)`, which is the Evaluation of the predicate `f`. A bare name has no arguments.
struct Compound {
  std::string_view name;
  Terms arguments;
};

/// Any threads may use it at once; what it builds is Derived.
class Values {
 public:
  explicit Values(AtomSpace& space) : space_(space) {}

  [[nodiscard]] AtomSpace& space() const { return space_; }

  /// The one atom that stands for all spellings of a value. A table's cell `34` is a Concept and a rule's
  /// `34` a Number; where the base states that Concept, it stands for both.
  [[nodiscard]] AtomId canonical(AtomId atom) const;
  /// Whether it may change what `canonical` has said, that this node came to be stated or ceased to be.
  [[nodiscard]] bool may_respell(AtomId node) const;

  /// That of a Number, or of a Concept whose name spells one.
  [[nodiscard]] std::optional<Number> number(AtomId atom) const;
  [[nodiscard]] AtomId atom_of(Number number) const;
  [[nodiscard]] AtomId name(std::string_view text) const;
  [[nodiscard]] AtomId link(Type type, std::span<const AtomId> parts) const;
  [[nodiscard]] AtomId list(std::span<const AtomId> members) const { return link(Type::List, members); }
  [[nodiscard]] AtomId compound(std::string_view name, std::span<const AtomId> arguments) const;

  /// Whether the atom is the link that Prolog writes as `[H|T]`.
  [[nodiscard]] bool is_cons(AtomId atom) const;
  /// A constant link as a link of constants; any other term as it is.
  [[nodiscard]] Term opened(const Term& term) const;
  [[nodiscard]] std::optional<Compound> as_compound(const Term& term) const;

  /// The atom that a term stands for. All of its variables have values.
  [[nodiscard]] AtomId build(const Term& term, std::span<const AtomId> registers) const {
    if (term.is_variable()) return registers[term.id];
    return term.is_constant() ? term.atom() : build_link(term, registers);
  }

  /// The same without adding to the space, for a term without a Cons. None if the atom does not exist.
  [[nodiscard]] AtomId find(const Term& term, std::span<const AtomId> registers) const;

  /// Calls `then` for each way in which `value` matches, with the variables that had no value bound. It takes
  /// those values back afterwards.
  void match(const Term& pattern, AtomId value, Registers registers, const std::function<void()>& then) const;

  /// Prolog's standard order: numbers, names, then compound terms by arity, name and arguments.
  [[nodiscard]] bool precedes(AtomId first, AtomId second) const;

 private:
  [[nodiscard]] AtomId build_link(const Term& term, std::span<const AtomId> registers) const;
  void match_each(std::span<const Term> patterns, std::span<const AtomId> values, Registers registers,
                  const std::function<void()>& then) const;
  void match_in_any_order(std::span<const Term> patterns, std::span<AtomId> values, Registers registers,
                          const std::function<void()>& then) const;

  AtomSpace& space_;
  mutable Column<std::atomic<AtomId>> canonical_{Fill::Sparse};
  mutable Column<std::atomic<AtomId>> small_numbers_{Fill::Sparse};  ///< by value
};

}  // namespace credence::logic
