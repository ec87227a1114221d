// Ids depend on the order in which threads arrive, so whatever must be repeatable goes by content.
#pragma once

#include <algorithm>
#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// Sorts atoms by their content hashes, and drops repeats.
inline void sort_by_content(const AtomSpace& space, std::vector<AtomId>& atoms) {
  std::ranges::sort(atoms, {}, [&](AtomId atom) { return std::pair(space.hash(atom), atom); });
  atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());
}

}  // namespace credence
