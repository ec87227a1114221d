#include "grounding/magic/shapes.hpp"

#include <algorithm>

namespace credence::grounding {
namespace {

using logic::Term;
using logic::Terms;
using logic::VariableId;

Term abstract(const logic::Substitution& substitution, Term term, Terms& slots, Terms& free) {
  if (substitution.is_ground(term)) {
    slots.push_back(std::move(term));
    return Term::variable(static_cast<VariableId>(2 * slots.size() - 2));
  }
  if (term.is_variable()) {
    const auto number = std::ranges::find(free, term) - free.begin();
    if (number == std::ssize(free)) free.push_back(term);
    return Term::variable(static_cast<VariableId>(2 * number + 1));
  }
  for (Term& part : term.parts) part = abstract(substitution, std::move(part), slots, free);
  return term;
}

Shape every_other_variable(std::size_t arity, VariableId first) {
  Shape shape;
  for (VariableId column = 0; column < arity; ++column) shape.push_back(Term::variable(first + 2 * column));
  return shape;
}

}  // namespace

Shaped shape_of(const logic::Substitution& substitution, const Terms& arguments) {
  Shaped shaped;
  Terms free;
  for (const Term& argument : arguments)
    shaped.shape.push_back(abstract(substitution, substitution.resolve(argument), shaped.slots, free));
  return shaped;
}

Shaped with_new_variables(logic::Substitution& substitution, const Shape& shape) {
  Shaped fresh;
  Terms free;
  for (const Term& variable : logic::variables_of(shape))
    (is_slot(variable) ? fresh.slots : free).push_back(substitution.add_variable());
  fresh.shape = filled(shape, fresh.slots, [&](std::size_t number) { return free[number]; });
  return fresh;
}

std::optional<Shaped> widened(const Shaped& call, const Shape& wider) {
  Terms slots;
  const auto is_no_narrower = [&](const Term& wide, const Term& own) {
    if (is_slot(wide) && is_slot(own)) slots.push_back(call.slots[own.id / 2]);
    return is_slot(wide) ? is_slot(own) : wide.is_variable() && std::ranges::count(wider, wide) == 1;
  };
  if (!std::ranges::equal(wider, call.shape, is_no_narrower) || slots.size() == call.slots.size())
    return std::nullopt;
  return Shaped{wider, std::move(slots)};
}

std::size_t size_of(const Terms& terms) {
  std::size_t size = terms.size();
  for (const Term& term : terms) size += size_of(term.parts);
  return size;
}

Shape all_slots(std::size_t arity) { return every_other_variable(arity, 0); }
Shape all_free(std::size_t arity) { return every_other_variable(arity, 1); }

}  // namespace credence::grounding
