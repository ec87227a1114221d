// Finds the loops that neither side can see alone, since they pass through both a user's rule and PLN.
#pragma once

#include <unordered_map>

#include "grounding/joins/database.hpp"
#include "program/user_rules.hpp"
#include "state/premises.hpp"

namespace credence::assembly {

struct Loops {
  SeamLoops of_atoms;
  std::unordered_set<AtomId> ever_looping;  ///< in this round or an earlier one
  /// Joins the events of each loop in a ring, which stands for what PLN makes them depend on.
  std::unordered_map<grounding::Word, grounding::Word> next_event;
};

[[nodiscard]] Loops find_seam_loops(const grounding::Database& database, const DerivationGraph& graph,
                                    const UserRules& rules);

}  // namespace credence::assembly
