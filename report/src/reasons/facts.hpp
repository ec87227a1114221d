// Copies an atom and its statements out of the space.
#pragma once

#include "credence/atomspace/atom_space.hpp"
#include "credence/report/reports.hpp"

namespace credence {

[[nodiscard]] Wording wording_of(const AtomSpace& space, AtomId atom);
/// With all of its statements.
[[nodiscard]] Fact fact_of(const AtomSpace& space, AtomId atom);
/// With as many as an explanation cites.
[[nodiscard]] Fact cited_fact_of(const AtomSpace& space, AtomId atom);

/// Applies one of the above to each atom.
template <class Copy>
auto copy_each(const AtomSpace& space, const std::vector<AtomId>& atoms, Copy copy) {
  std::vector<decltype(copy(space, AtomId::none))> copies;
  for (const AtomId atom : atoms) copies.push_back(copy(space, atom));
  return copies;
}

}  // namespace credence
