// The terms of a rule, and their unification while rules are compiled. At run time all values are atoms.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "credence/atomspace/ids.hpp"

namespace credence::logic {

using VariableId = std::uint32_t;

struct Term {
  enum class Kind : std::uint8_t {
    Constant,
    Variable,
    Link,
    Cons,  ///< a list as its first member and the rest, as in `[H|T]`
  };

  Kind kind = Kind::Constant;
  Type type = Type::none;  ///< of a link
  std::uint32_t id = 0;    ///< the atom or the variable
  std::vector<Term> parts;

  [[nodiscard]] static Term constant(AtomId atom) { return {.id = static_cast<std::uint32_t>(atom)}; }
  [[nodiscard]] static Term variable(VariableId variable) { return {.kind = Kind::Variable, .id = variable}; }
  [[nodiscard]] static Term link(Type type, std::vector<Term> parts) {
    return {.kind = Kind::Link, .type = type, .parts = std::move(parts)};
  }
  [[nodiscard]] static Term list(std::vector<Term> members) { return link(Type::List, std::move(members)); }

  [[nodiscard]] bool is_constant() const { return kind == Kind::Constant; }
  [[nodiscard]] bool is_variable() const { return kind == Kind::Variable; }
  [[nodiscard]] bool is_link(Type of) const { return kind == Kind::Link && type == of; }
  [[nodiscard]] AtomId atom() const { return AtomId{id}; }

  friend bool operator==(const Term&, const Term&) = default;
};

using Terms = std::vector<Term>;

/// A total order, so that terms can be the keys of a map.
[[nodiscard]] bool operator<(const Term& first, const Term& second);

struct TermHash {
  [[nodiscard]] std::uint64_t operator()(const Term& term) const;
};

/// Visits each occurrence.
template <class Visit>
void for_each_variable(const Term& term, const Visit& visit) {
  if (term.is_variable()) visit(term.id);
  for (const Term& part : term.parts) for_each_variable(part, visit);
}

/// Each once, in the order in which they appear.
[[nodiscard]] Terms variables_of(const Terms& terms);

/// The variables from 0 up to `count`.
[[nodiscard]] Terms numbered_variables(std::size_t count);

/// Adds `offset` to the number of each variable.
[[nodiscard]] Term renamed(Term term, VariableId offset);

/// What only the run can decide: whether `pattern` matches the atom that `value` will stand for.
struct Equation {
  Term pattern;
  Term value;
};

/// What is known of some variables before the run. Each is free, stands for a term, or is ground: it will
/// hold an atom.
class Substitution {
 public:
  explicit Substitution(std::size_t variables = 0) : values_(variables), is_ground_(variables) {}

  [[nodiscard]] std::size_t size() const { return values_.size(); }
  /// Returns the first of them.
  VariableId add_variables(std::size_t count);
  Term add_variable() { return Term::variable(add_variables(1)); }

  /// The term with each variable that stands for a term replaced.
  [[nodiscard]] Term resolve(const Term& term) const;
  [[nodiscard]] Terms resolve(const Terms& terms) const;

  [[nodiscard]] bool is_ground(const Term& term) const;
  void make_ground(const Term& term);

  /// Returns false where the two can never be equal, which may leave some variables bound. What depends on
  /// the values of ground variables is added to `equations`, and the variables of their patterns become
  /// ground.
  bool unify(const Term& first, const Term& second, std::vector<Equation>& equations);

 private:
  [[nodiscard]] bool is_free(const Term& term) const { return term.is_variable() && !is_ground_[term.id]; }
  bool bind(VariableId variable, const Term& term);

  std::vector<std::optional<Term>> values_;
  std::vector<bool> is_ground_;
};

}  // namespace credence::logic
