// What an atom is drawn from, given the estimate that its derivations make.
#pragma once

#include "credence/atomspace/atom_space.hpp"
#include "credence/rules/derivation_graph.hpp"
#include "credence/sampler/sampler.hpp"

namespace credence::sampling {

/// A Beta with this count or more is narrower than a float can show, so its mean stands for it.
inline constexpr float exact_count = 1e16F;

/// The Beta whose mean is the blend of `told` and the estimate.
struct Conditional {
  float told;
  float share;  ///< the estimate's part of the blend
  float count;

  [[nodiscard]] bool draws() const { return count < exact_count; }
};

/// `shaped` says that `told` gives way to a draw from the evidence's histogram, which has its own spread.
[[nodiscard]] Conditional conditional_of(const DerivationGraph& graph, const Node& node, Dynamics dynamics,
                                         bool shaped);

/// The histogram that the node's evidence was given as; empty where a Beta stands for it.
[[nodiscard]] Histogram evidence_shape(const Node& node, const AtomSpace& space);

/// Whether the node's draws differ even where those of its premises do not.
[[nodiscard]] bool varies_by_itself(const DerivationGraph& graph, const Node& node, const AtomSpace& space,
                                    Dynamics dynamics);

}  // namespace credence::sampling
