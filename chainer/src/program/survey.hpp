// One pass over the stated atoms, to learn which rules have anything to work on.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// How the atoms of one type occur.
struct Occurrence {
  bool stated = false;
  bool asserted = false;    ///< as a fact
  bool unasserted = false;  ///< stated and closed, but without evidence
  bool as_term = false;     ///< directly inside a conditional, a similarity or a connective
};

/// Its lists are in content order.
struct Survey {
  std::vector<Occurrence> types;
  bool has_asserted_nodes = false;
  unsigned tallest = 0;
  std::size_t atoms = 0;
  std::set<AtomId> linked_predicates;  ///< those that stand as terms
  std::vector<AtomId> rules;
  std::vector<AtomId> with_variables;  ///< asserted, and no rules
  std::vector<AtomId> malformed;       ///< links with the wrong number of parts
  std::vector<AtomId> sample;          ///< a fixed few of the asserted links, to fit the rules' worth on

  [[nodiscard]] Occurrence of(Type type) const {
    return index_of(type) < types.size() ? types[index_of(type)] : Occurrence{};
  }
};

[[nodiscard]] Survey survey(const AtomSpace& space);

/// The number of parts, declarations aside, that a link of this type must have; 0 for any.
[[nodiscard]] std::size_t required_arity(Type type);

}  // namespace credence
