// The Bayesian network that the ConditionalTable atoms of a space state.
#pragma once

#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/rules/ground/program.hpp"

namespace credence {

struct NetworkVariable {
  AtomId atom = AtomId::none;       ///< the ConditionalTable, whose statements say where it came from
  AtomId predicate = AtomId::none;  ///< the state S holds as (Evaluation predicate (List S))
  std::vector<AtomId> states;
  ground::Table table;  ///< its parents are places in the network, and its rows are scaled to sum to 1
};

/// Parents come first, in an order that depends on content alone. It throws an Error, with the place of the
/// statement, for a table that is malformed or not stated as true, a second table for one variable, a parent
/// without a table, and a loop.
[[nodiscard]] std::vector<NetworkVariable> read_bayesian_network(const AtomSpace& space);

}  // namespace credence
