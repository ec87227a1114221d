// Lets the backward chainer leave a dead end at a glance. Under deduction alone, nothing can be derived
// about a class that stands first in no stated link, so there is no need to make it a goal.
#pragma once

#include <span>

#include "program/clause.hpp"

namespace credence {

/// Sets `footed` in each clause. They are all that can fire; `defined` are the types that definitions build.
void find_footing(std::span<Clause* const> clauses, std::span<const Type> defined);

[[nodiscard]] inline bool has_footing(const AtomSpace& space, const Clause& clause,
                                      const Bindings& bindings) {
  for (const Side side : {Side::First, Side::Later}) {
    for (VariableSet rest = clause.footed[index_of(side)] & bindings.bound; rest != 0; rest &= rest - 1) {
      if (space.incoming(bindings.values[std::countr_zero(rest)], side, Tier::Stated).empty()) return false;
    }
  }
  return true;
}

}  // namespace credence
