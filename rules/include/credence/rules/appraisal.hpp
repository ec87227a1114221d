// What one derivation says by itself, and how much it is worth.
#pragma once

#include "credence/rules/derivation_graph.hpp"
#include "credence/rules/formulas.hpp"

namespace credence {

/// The base rates around a conclusion, as in Node.
struct Frame {
  NodeId subject = NodeId::none;
  NodeId base = NodeId::none;
};

[[nodiscard]] inline Frame frame_of(const Node& node) { return {node.subject, node.base}; }

/// The base rate of a frame, or the prior.
[[nodiscard]] double base_rate(const DerivationGraph& graph, Frame frame);

/// The rule's formula on the present strengths of the premises.
[[nodiscard]] scalar::Argument<double> argument_of(const DerivationGraph& graph, const Derivation& derivation,
                                                   Frame frame);

struct Appraisal {
  scalar::Argument<double> argument;
  double count;
  double worth;

  [[nodiscard]] TruthValue value() const { return {argument.value(), count}; }
};

/// It only reads the graph, so any threads may call it.
[[nodiscard]] Appraisal appraise(const DerivationGraph& graph, const Derivation& derivation, Frame frame);

/// The merge of some of a node's derivations, on the present strengths of their premises.
[[nodiscard]] double estimate_of(const DerivationGraph& graph, const Node& node,
                                 std::span<const Derivation> derivations, Merge kind);
/// That of its merged derivations.
[[nodiscard]] inline double estimate_of(const DerivationGraph& graph, const Node& node) {
  return estimate_of(graph, node, graph.merged(node), node.merge);
}

/// Where derivations temper each other or divide their subject, the estimate is not their plain merge. This
/// carries that merge to the estimate, so that it can follow the premises as they move, and stays in [0, 1].
struct Rescaling {
  double fixed = 0;
  double share = 1;

  [[nodiscard]] static Rescaling between(double merged, double estimate);
  [[nodiscard]] static Rescaling of(const DerivationGraph& graph, const Node& node);
  [[nodiscard]] double operator()(double merged) const { return fixed + share * merged; }
};

}  // namespace credence
