// A graph compiled for the kernel: flat arrays that refer to each other by index alone.
#pragma once

#include <boost/container/vector.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "conditional.hpp"
#include "credence/rules/derivation_graph.hpp"
#include "credence/rules/rule.hpp"
#include "network.hpp"

namespace credence::sampling {

/// A place in the array of draws. Step i writes slot i, and the constants follow the steps.
/// The formulas read slots as they read nodes, so the two share a type.
using Slot = NodeId;

/// One derivation. Its inputs follow those of the term before.
struct Term {
  float weight;
  std::uint32_t input_count;
  RuleId rule;
  Polarity polarity;
};

/// The visit of one atom.
struct Step {
  std::uint64_t key;  ///< the atom's content hash
  std::size_t first_input;
  std::uint32_t input_count;
  std::uint32_t first_term;
  std::uint32_t first_edge;  ///< of its evidence's shape
  Slot subject;
  Slot base;
  Conditional conditional;
  float low;
  float high;
  std::uint16_t term_count;
  std::uint16_t edge_count;  ///< 0 without a shape
  Merge merge;
  Monotonicity monotonicity;
  bool tallied : 1;  ///< whether its result is wanted; otherwise it only serves as a premise
  bool carries : 1;  ///< whether what it holds bears on the next sweep, as in a loop
  bool lags : 1;     ///< whether it carries or rests on a step that does
};

/// The large arrays are Boost's, which can grow without being filled. So all workers fault their pages in.
struct Plan {
  boost::container::vector<Step> steps;  ///< stage by stage; no step reads another of its stage
  std::vector<std::uint32_t> stage_ends;
  std::vector<NodeId> nodes;  ///< the node of each step
  boost::container::vector<Term> terms;
  boost::container::vector<Input> inputs;  ///< those that were nodes are slots
  std::vector<float> edges;                ///< for each shape, the mass up to the end of each of its bins
  std::vector<float> constants;            ///< the values of the slots after the steps
  std::span<const Rule> rules;

  [[nodiscard]] std::span<const Input> inputs_of(const Step& step) const {
    return {inputs.data() + step.first_input, step.input_count};
  }
  [[nodiscard]] std::size_t slot_count() const { return steps.size() + constants.size(); }
};

/// Flags for the groups of a Network.
struct Choice {
  Flags varying;
  Flags wanted;  ///< the varying groups whose conclusions are to be folded
};

/// The plan that sweeps the wanted groups and the varying ones that they rest on. Empty if none is wanted.
[[nodiscard]] Plan compile(const DerivationGraph& graph, const AtomSpace& space, const Network& network,
                           const Choice& choice, Dynamics dynamics);

}  // namespace credence::sampling
