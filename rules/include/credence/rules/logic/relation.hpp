// How atoms are read as the rows of relations.
#pragma once

#include <compare>
#include <functional>
#include <string>
#include <vector>

#include "credence/rules/logic/values.hpp"

namespace credence::logic {

/// Which atoms are the rows of one relation.
struct Signature {
  enum class Form : std::uint8_t {
    Predicate,     ///< the Evaluations of `head`; the columns are the arguments
    Link,          ///< the links of a type; the columns are the parts
    Symmetric,     ///< unordered links of two parts, each of which is a row in both orders
    Unordered,     ///< other unordered links; the one column is the link
    Node,          ///< `head` alone, with no column
    AnyPredicate,  ///< a view of the Evaluations of all predicates, with the predicate as the first column
    AnyAtom,       ///< a view of all atoms, in one column
    Auxiliary,     ///< a part of a rule or a question, which is no atom
  };

  Form form = Form::Auxiliary;
  Type type = Type::none;
  AtomId head = AtomId::none;
  std::uint32_t arity = 0;

  [[nodiscard]] bool is_view() const { return form == Form::AnyPredicate || form == Form::AnyAtom; }
  /// Whether its rows are atoms that no other relation holds.
  [[nodiscard]] bool holds_atoms() const { return form < Form::AnyPredicate; }
  friend auto operator<=>(const Signature&, const Signature&) = default;
};

/// A term as a row of its relation.
struct Tuple {
  Signature signature;
  Terms arguments;
};

[[nodiscard]] Tuple tuple_of(const Values& values, const Term& term);
/// The inverse of `tuple_of`.
[[nodiscard]] Term term_of(const Signature& signature, Terms arguments);
/// The term that every atom of the relation matches. Its variables are numbered from 0.
[[nodiscard]] Term general_term_of(const Signature& signature);

[[nodiscard]] Signature signature_of(const AtomSpace& space, AtomId atom);
/// The columns of an atom, as it spells them. `atom` must outlive them.
[[nodiscard]] std::span<const AtomId> columns_of(const AtomSpace& space, const Signature& signature,
                                                 const AtomId& atom);
/// The inverse, for many rows that lie `stride` apart. The relation holds atoms.
void add_atoms(AtomSpace::Inserter& inserter, const Signature& signature, const AtomId* rows,
               std::size_t stride, std::span<AtomId> atoms);

/// Visits the relation's atoms that have evidence and no free variable, in no fixed order, while `visit`
/// agrees.
void visit_facts(const AtomSpace& space, const Signature& signature,
                 const std::function<bool(AtomId)>& visit);
/// The same, but it passes over those that are still rows.
void visit_fact_atoms(const AtomSpace& space, const Signature& signature,
                      const std::function<bool(AtomId)>& visit);
[[nodiscard]] bool has_facts(const AtomSpace& space, const Signature& signature);

/// The relation that a term such as `road/2` stands for.
[[nodiscard]] std::optional<Signature> signature_indicated_by(const Values& values, const Term& indicator);

/// Such as "road/2".
[[nodiscard]] std::string describe(const AtomSpace& space, const Signature& signature);

}  // namespace credence::logic
