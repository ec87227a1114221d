// A call or an answer may hold free variables, but a table holds only atoms. So each is split into its shape,
// which is known before the run, and the ground terms that fill the shape's slots. `p(a, X, [b|X])` has the
// shape `p(slot 0, free 0, [slot 1|free 0])`. For calls, a shape is what magic sets call an adornment.
#pragma once

#include "credence/rules/logic/term.hpp"

namespace credence::grounding {

/// Its variables with even numbers are its slots, and those with odd ones are free.
using Shape = logic::Terms;

struct Shaped {
  Shape shape;
  logic::Terms slots;
};

[[nodiscard]] Shaped shape_of(const logic::Substitution& substitution, const logic::Terms& arguments);

/// The shape's arguments and slots, with new variables of `substitution`.
[[nodiscard]] Shaped with_new_variables(logic::Substitution& substitution, const Shape& shape);

[[nodiscard]] inline bool is_slot(const logic::Term& term) { return term.is_variable() && term.id % 2 == 0; }

/// The call with the shape `wider`, if that leaves some of its slots free and is otherwise no narrower.
[[nodiscard]] std::optional<Shaped> widened(const Shaped& call, const Shape& wider);

/// The shape's arguments with these terms in its slots, and `free(number)` for each free variable.
template <class Free>
[[nodiscard]] logic::Terms filled(Shape shape, const logic::Terms& slots, const Free& free) {
  for (logic::Term& term : shape) {
    if (term.is_variable()) {
      term = is_slot(term) ? slots[term.id / 2] : free(term.id / 2);
    } else {
      term.parts = filled(std::move(term.parts), slots, free);
    }
  }
  return shape;
}

/// The number of its terms, at any depth.
[[nodiscard]] std::size_t size_of(const logic::Terms& terms);

[[nodiscard]] Shape all_slots(std::size_t arity);
[[nodiscard]] Shape all_free(std::size_t arity);

}  // namespace credence::grounding
