#include "credence/rules/logic/relation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "credence/atomspace/limits.hpp"
#include "credence/atomspace/variables.hpp"
#include "credence/io/printable.hpp"

namespace credence::logic {
namespace {

using Form = Signature::Form;

Signature link_signature(const AtomSpace& space, Type type, std::size_t arity) {
  if (!space.is_unordered(type)) return {Form::Link, type, AtomId::none, static_cast<std::uint32_t>(arity)};
  return arity == 2 ? Signature{Form::Symmetric, type, AtomId::none, 2}
                    : Signature{Form::Unordered, type, AtomId::none, 1};
}

}  // namespace

Tuple tuple_of(const Values& values, const Term& term) {
  Term link = values.opened(term);
  if (link.is_constant()) return {signature_of(values.space(), link.atom())};
  if (link.kind != Term::Kind::Link) return {{.form = Form::AnyAtom, .arity = 1}, {term}};

  Term arguments =
      link.type == Type::Evaluation && link.parts.size() == 2 ? values.opened(link.parts[1]) : Term{};
  if (arguments.is_link(Type::List)) {
    const auto arity = static_cast<std::uint32_t>(arguments.parts.size());
    if (link.parts[0].is_constant())
      return {{Form::Predicate, Type::Evaluation, link.parts[0].atom(), arity}, std::move(arguments.parts)};
    arguments.parts.insert(arguments.parts.begin(), link.parts[0]);
    return {{Form::AnyPredicate, Type::Evaluation, AtomId::none, arity + 1}, std::move(arguments.parts)};
  }
  const Signature signature = link_signature(values.space(), link.type, link.parts.size());
  return {signature, signature.form == Form::Unordered ? Terms{term} : std::move(link.parts)};
}

Term term_of(const Signature& signature, Terms arguments) {
  switch (signature.form) {
    case Form::Predicate:
      return Term::link(Type::Evaluation, {Term::constant(signature.head), Term::list(std::move(arguments))});
    case Form::AnyPredicate:
      return Term::link(Type::Evaluation,
                        {arguments[0], Term::list({arguments.begin() + 1, arguments.end()})});
    case Form::Link:
    case Form::Symmetric:
      return Term::link(signature.type, std::move(arguments));
    case Form::Node:
      return Term::constant(signature.head);
    case Form::Unordered:
    case Form::AnyAtom:
      return arguments[0];
    case Form::Auxiliary:
      break;
  }
  return Term::list(std::move(arguments));
}

Term general_term_of(const Signature& signature) {
  return term_of(signature, numbered_variables(signature.arity));
}

Signature signature_of(const AtomSpace& space, AtomId atom) {
  const Type type = space.type(atom);
  if (space.is_node(atom)) return {Form::Node, type, atom, 0};
  const std::span<const AtomId> parts = space.children(atom);
  if (type == Type::Evaluation && parts.size() == 2 && space.type(parts[1]) == Type::List)
    return {Form::Predicate, type, parts[0], static_cast<std::uint32_t>(space.children(parts[1]).size())};
  return link_signature(space, type, parts.size());
}

std::span<const AtomId> columns_of(const AtomSpace& space, const Signature& signature, const AtomId& atom) {
  if (signature.form == Form::Unordered) return {&atom, 1};
  return space.children(signature.form == Form::Predicate ? space.children(atom)[1] : atom);
}

void add_atoms(AtomSpace::Inserter& inserter, const Signature& signature, const AtomId* rows,
               std::size_t stride, std::span<AtomId> atoms) {
  if (signature.form == Form::Node || signature.form == Form::Unordered) {
    for (std::size_t row = 0; row < atoms.size(); ++row)
      atoms[row] = signature.form == Form::Node ? signature.head : rows[row * stride];
  } else if (signature.form == Form::Predicate) {
    inserter.add_facts(signature.head, rows, signature.arity, stride, atoms);
  } else {
    inserter.add_links(signature.type, rows, signature.arity, stride, atoms);
  }
}

void visit_facts(const AtomSpace& space, const Signature& signature,
                 const std::function<bool(AtomId)>& visit) {
  if (signature.form == Form::Predicate) space.intern_rows(signature.head);
  visit_fact_atoms(space, signature, visit);
}

void visit_fact_atoms(const AtomSpace& space, const Signature& signature,
                      const std::function<bool(AtomId)>& visit) {
  const auto offer = [&](AtomId atom) {
    const bool is_fact = space.has_evidence(atom) && signature_of(space, atom) == signature &&
                         !(space.has_variables(atom) && has_free_variables(space, atom));
    return !is_fact || visit(atom);
  };
  if (signature.form == Form::Node) {
    offer(signature.head);
  } else if (signature.form == Form::Predicate) {
    std::ignore = std::ranges::all_of(space.incoming(signature.head, Side::First, Tier::Stated), offer);
  } else if (signature.holds_atoms()) {
    std::ignore = std::ranges::all_of(space.atoms_of_type(signature.type), offer);
  }
}

bool has_facts(const AtomSpace& space, const Signature& signature) {
  bool found = false;
  visit_fact_atoms(space, signature, [&](AtomId /*fact*/) { return !(found = true); });
  return found;
}

std::optional<Signature> signature_indicated_by(const Values& values, const Term& indicator) {
  const std::optional<Compound> term = values.as_compound(indicator);
  if (!term || term->name != "/" || term->arguments.size() != 2) return std::nullopt;
  const std::optional<Number> number = values.number(term->arguments[1].atom());
  const std::int64_t* arity = number ? std::get_if<std::int64_t>(&*number) : nullptr;
  if (arity == nullptr || *arity < 0 || *arity > std::int64_t{limits::arity}) return std::nullopt;
  AtomSpace& space = values.space();
  const AtomId predicate =
      space.add_node(Type::Predicate, space.name(term->arguments[0].atom()), Tier::Derived);
  return Signature{Signature::Form::Predicate, Type::Evaluation, predicate,
                   static_cast<std::uint32_t>(*arity)};
}

std::string describe(const AtomSpace& space, const Signature& signature) {
  const std::string_view name =
      signature.head != AtomId::none ? space.name(signature.head) : space.type_name(signature.type);
  return fmt::format("{}/{}", printable(name), signature.arity);
}

}  // namespace credence::logic
