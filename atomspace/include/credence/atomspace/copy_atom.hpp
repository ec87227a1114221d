// Carries an atom from one space to another, in which ids and registered types differ.
#pragma once

#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// The copy has no evidence, and whatever is new in it is Derived.
inline AtomId copy_atom(const AtomSpace& from, AtomId atom, AtomSpace& to) {
  const Type own = from.type(atom);
  const Type type = own < Type::first_registered ? own : to.add_type(from.type_name(own));
  if (from.is_node(atom)) return to.add_node(type, from.name(atom), Tier::Derived);
  std::vector<AtomId> children;
  for (const AtomId child : from.children(atom)) children.push_back(copy_atom(from, child, to));
  return to.add_link(type, children, Tier::Derived);
}

}  // namespace credence
