// The facts that bear on some observations, and the rules between them, as a graph without cycles.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/atomspace/run_control.hpp"

namespace credence::causes {

/// Places in the graph, sorted.
using Facts = std::vector<std::uint32_t>;

struct Rule {
  Facts conditions;
  double strength;
};

struct Fact {
  enum class Seen : std::uint8_t { No, Present, Absent };

  AtomId atom;
  Seen seen = Seen::No;
  std::vector<Rule> rules;  ///< those that bring it about; they work or fail independently
  double by_itself = 0;     ///< the probability that it holds through none of them
  Facts effects;            ///< those of which it is a condition
};

struct CausalGraph {
  std::vector<Fact> facts;  ///< causes before their effects, in an order that depends on content alone
  Facts present;
  double least_count = certain;    ///< among the rules
  bool whole = true;               ///< false if a limit kept some causes from being traced further
  AtomId in_cycle = AtomId::none;  ///< a fact that lost a rule, since it would then have explained itself
  std::vector<AtomId> left_out;    ///< the rules with a condition that cannot be assumed
};

/// Follows the rules backwards, from the facts that were seen to hold or not to hold.
[[nodiscard]] CausalGraph trace_causes(AtomSpace& space, std::span<const AtomId> present,
                                       std::span<const AtomId> absent, const RunControl& control);

}  // namespace credence::causes
