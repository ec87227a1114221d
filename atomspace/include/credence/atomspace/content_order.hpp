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

/// Alphabetical: by the name of the type, then by the name or the children.
[[nodiscard]] inline bool reads_before(const AtomSpace& space, AtomId first, AtomId second) {
  // Equal atoms have one id, so only the first pair of children that differ needs a look.
  while (first != second) {
    const Type type = space.type(first);
    if (type != space.type(second)) return space.type_name(type) < space.type_name(space.type(second));
    if (space.is_node(first) != space.is_node(second)) return space.is_node(first);
    if (space.is_node(first)) return space.name(first) < space.name(second);

    const auto left = space.children(first);
    const auto right = space.children(second);
    const auto [in_left, in_right] = std::ranges::mismatch(left, right);
    if (in_left == left.end() || in_right == right.end()) return left.size() < right.size();
    first = *in_left;
    second = *in_right;
  }
  return false;
}

}  // namespace credence
