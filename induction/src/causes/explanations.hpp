// An explanation is a set of facts that are assumed to hold by themselves. The rest follows by the rules.
#pragma once

#include <map>

#include "causes/causal_graph.hpp"

namespace credence::causes {

/// The likeliest sets that leave no observation without a cause, by a beam search. Empty if it is stopped.
[[nodiscard]] std::vector<Facts> propose_explanations(const CausalGraph& graph, const RunControl& control);

struct Consequences {
  double bits = 0;                          ///< of all that was observed, given the assumptions
  std::map<std::uint32_t, double> between;  ///< the facts that may have followed, with their probabilities
  bool is_exact = true;                     ///< false if the least likely ways were dropped
};

/// Sums over all the ways in which the rules lead from the assumptions to what was observed.
[[nodiscard]] Consequences follow(const CausalGraph& graph, const Facts& assumed);

}  // namespace credence::causes
