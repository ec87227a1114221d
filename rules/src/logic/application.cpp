#include "logic/application.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "credence/atomspace/variables.hpp"
#include "credence/rules/logic/reader.hpp"

namespace credence::logic {
namespace {

bool joins_predicates(const AtomSpace& space, AtomId term) {
  const Type type = space.type(term);
  return (type == Type::And || type == Type::Or || type == Type::Not) && !space.children(term).empty();
}

/// The variables that a Lambda declares, in order. Nothing if it is not a declaration and one body.
std::optional<std::vector<AtomId>> parameters_of(const AtomSpace& space, AtomId term) {
  const std::optional<Binder> binder =
      space.type(term) == Type::Lambda ? as_binder(space, term) : std::nullopt;
  if (!binder || binder->declaration == AtomId::none || binder->body.size() != 1) return std::nullopt;
  std::vector<AtomId> parameters;
  for (const PatternVariable& variable : declared_by(space, binder)) parameters.push_back(variable.atom);
  return parameters;
}

bool is_predicate(const AtomSpace& space, AtomId term) {
  if (!joins_predicates(space, term))
    return space.type(term) == Type::Predicate || parameters_of(space, term);
  return std::ranges::all_of(space.children(term), [&](AtomId part) { return is_predicate(space, part); });
}

bool holds_type(const AtomSpace& space, AtomId term, Type type) {
  return space.type(term) == type ||
         (joins_predicates(space, term) && std::ranges::any_of(space.children(term), [&](AtomId part) {
            return holds_type(space, part, type);
          }));
}

/// By its first Lambda, or the first of its predicates that is applied.
std::optional<std::size_t> arity_of_predicate(const AtomSpace& space, AtomId term) {
  if (const auto parameters = parameters_of(space, term)) return parameters->size();
  for (const AtomId part : joins_predicates(space, term) ? space.children(term) : std::span<const AtomId>()) {
    if (const std::optional<std::size_t> arity = arity_of_predicate(space, part)) return arity;
  }
  std::optional<std::size_t> fewest;
  for (const AtomId use : space.incoming(term, Side::First, Tier::Stated)) {
    if (space.type(use) != Type::Evaluation || space.children(use).size() != 2) continue;
    const std::size_t arity = space.children(space.children(use)[1]).size();
    if (arity > 0) fewest = std::min(arity, fewest.value_or(arity));
    if (fewest == 1U) break;
  }
  return fewest;
}

/// An inner declaration hides a parameter of the same name.
AtomId substituted(AtomSpace& space, AtomId atom, std::vector<AtomId> parameters,
                   std::span<const AtomId> arguments) {
  if (const auto found = std::ranges::find(parameters, atom); found != parameters.end())
    return arguments[found - parameters.begin()];
  if (space.is_node(atom) || !space.has_variables(atom)) return atom;
  for (const PatternVariable& inner : declared_by(space, as_binder(space, atom)))
    std::ranges::replace(parameters, inner.atom, AtomId::none);
  std::vector<AtomId> parts;
  for (const AtomId part : space.children(atom))
    parts.push_back(substituted(space, part, parameters, arguments));
  return space.add_link(space.type(atom), parts, Tier::Derived);
}

AtomId applied(AtomSpace& space, AtomId predicate, AtomId list) {
  const std::optional<std::vector<AtomId>> parameters = parameters_of(space, predicate);
  if (parameters && parameters->size() == space.children(list).size())
    return substituted(space, space.children(predicate).back(), *parameters, space.children(list));
  if (!joins_predicates(space, predicate))
    return space.add_link(Type::Evaluation, std::array{predicate, list}, Tier::Derived);
  std::vector<AtomId> members;
  for (const AtomId member : space.children(predicate)) members.push_back(applied(space, member, list));
  return space.add_link(space.type(predicate), members, Tier::Derived);
}

}  // namespace

bool applies_compound_predicate(const AtomSpace& space, AtomId atom) {
  const std::span<const AtomId> parts = space.children(atom);
  return space.type(atom) == Type::Evaluation && parts.size() == 2 && !space.is_node(parts[0]) &&
         space.type(parts[1]) == Type::List && is_predicate(space, parts[0]) && !space.has_evidence(atom);
}

bool links_compound_predicates(const AtomSpace& space, AtomId atom) {
  const Type type = space.type(atom);
  const std::span<const AtomId> terms = space.children(atom);
  if ((type != Type::Implication && type != Type::Equivalence) || terms.size() != 2) return false;
  const auto is_compound = [&](AtomId term) {
    return std::ranges::any_of(std::array{Type::And, Type::Or, Type::Lambda},
                               [&](Type part) { return holds_type(space, term, part); });
  };
  // An Or that is concluded does not say which member holds.
  return std::ranges::any_of(terms, is_compound) && is_predicate(space, terms[0]) &&
         is_predicate(space, terms[1]) &&
         (type == Type::Equivalence || !holds_type(space, terms[1], Type::Or));
}

AtomId expand_application(AtomSpace& space, AtomId atom) {
  return applies_compound_predicate(space, atom)
             ? applied(space, space.children(atom)[0], space.children(atom)[1])
             : atom;
}

AtomId rule_of_link(AtomSpace& space, AtomId link) {
  const std::span<const AtomId> terms = space.children(link);
  std::optional<std::size_t> arity = arity_of_predicate(space, terms[0]);
  if (!arity || holds_type(space, terms[1], Type::Lambda)) arity = arity_of_predicate(space, terms[1]);
  if (!arity) return AtomId::none;
  std::vector<AtomId> variables;
  for (std::size_t place = 1; place <= *arity; ++place)
    variables.push_back(space.add_node(Type::Variable, fmt::format("$argument-{}", place), Tier::Derived));
  const AtomId list = space.add_link(Type::List, variables, Tier::Derived);
  return space.add_link(space.type(link),
                        std::array{applied(space, terms[0], list), applied(space, terms[1], list)},
                        Tier::Derived);
}

}  // namespace credence::logic
