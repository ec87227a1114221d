// What one run has found so far, whichever way it chains.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "credence/chainer/chainer.hpp"
#include "credence/rules/valuation.hpp"
#include "program/program.hpp"
#include "search/premises.hpp"

namespace credence {

/// A derivation on its way into the graph.
struct Draft {
  Derivation derivation;
  AtomId atom;
  std::uint32_t depth;
  float strength;
  float count;
};

/// While the search goes on, a node's value is that of its best single derivation. That only decides whether
/// it is worth going on from; `conclude` gives the real values.
/// Const members may run on many threads at once, while no other member runs.
class Findings {
 public:
  /// `premises` must outlive it.
  Findings(const Program& program, const ChainSettings& settings, const Premises& premises, Fill fill);

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const ChainSettings& settings() const { return settings_; }
  [[nodiscard]] const ValuationSettings& valuation() const { return valuation_; }
  [[nodiscard]] DerivationGraph& graph() const { return *graph_; }

  [[nodiscard]] const Premises& premises() const { return premises_; }
  /// Whether the atom is asserted, or users' rules conclude it.
  [[nodiscard]] bool is_given(AtomId atom) const {
    return space_.has_evidence(atom) || premises_.atoms.contains(atom);
  }

  /// The atom's node, with its evidence read.
  NodeId node_for(AtomId atom);
  /// Makes nodes for all asserted atoms and possible base rates, and returns the facts among them.
  std::vector<NodeId> add_all_asserted();

  /// Whether the node may serve as a premise of that grade.
  [[nodiscard]] bool serves(NodeId node, Grade grade) const { return reach_[index_of(node)] <= grade; }
  /// The atom's node if it may serve so, or else none.
  [[nodiscard]] NodeId serving(AtomId atom, Grade grade) const {
    const NodeId node = graph_->find(atom);
    return serves(node, grade) ? node : NodeId::none;
  }
  /// Whether an atom, which has a node if it is asserted, may stand for a term.
  [[nodiscard]] bool meets(AtomId atom, const Need& need) const {
    return need.is_premise() ? serving(atom, need.grade) != NodeId::none : is_mentioned(atom, need);
  }

  /// The same for a search that reads evidence as it goes.
  bool admits(AtomId atom, const Need& need) {
    if (need.is_premise() && is_given(atom)) node_for(atom);
    return meets(atom, need);
  }
  /// Makes nodes for all that a match reads besides its terms, and calls `visit` with the base rates.
  template <class Visit>
  void add_context(const Clause& clause, const Bindings& bindings, AtomId conclusion, const Visit& visit) {
    if (!program_.has_rates()) return;
    for (const std::size_t slot : clause.optional_rates) visit(node_for(bindings.values[slot]));
    const FrameTerms frame = program_.frame_terms(conclusion);
    for (const AtomId term : {frame.subject, frame.base}) {
      if (term != AtomId::none) visit(node_for(term));
    }
  }

  /// The derivation for a whole match, less its conclusion.
  [[nodiscard]] Draft draft(const Clause& clause, std::span<const AtomId> matched, const Bindings& bindings,
                            InputPool& pool) const;
  /// Gives the draft its depth and value, once it has its atom. False if the atom takes no such derivation.
  [[nodiscard]] bool appraise(Draft& draft) const;

  /// Adds the derivation, unless a limit forbids. Returns its conclusion, or none, and whether that can now
  /// serve where it could not before.
  struct Outcome {
    NodeId node = NodeId::none;
    bool is_news = false;
  };
  Outcome commit(Draft draft, Derivation* replaced = nullptr);

  /// How many more conclusions and derivations the budget allows.
  [[nodiscard]] std::size_t atoms_left() const { return max_atoms_ - conclusions_; }
  [[nodiscard]] std::size_t derivations_left() const {
    return max_derivations_ - std::min(max_derivations_, graph_->added_total() + overhead_);
  }
  [[nodiscard]] std::size_t conclusions() const { return conclusions_; }
  /// Counts other memory against the budget, in units of one derivation.
  void spend(std::size_t units);

  /// Records why the run falls short; the gravest reason stays.
  void stop(StopReason reason);
  [[nodiscard]] StopReason stop_reason() const { return stop_; }
  /// Whether some conclusion was left unknown for falling short of the least confidence.
  [[nodiscard]] bool has_weak_conclusions() const { return has_weak_conclusions_; }
  /// Whether the search has to end now. Limits of depth only prune it.
  [[nodiscard]] bool is_over() const { return is_over_; }

  /// Readies the graph to be valued.
  void seal();
  /// Values the graph. Returns the nodes that turn out to be better known than their best derivation alone
  /// suggested, and that the search should now go on from.
  std::vector<NodeId> conclude();

  /// Revises the primary values in the space.
  [[nodiscard]] Inference publish() const;

 private:
  static constexpr auto out_of_reach = static_cast<Grade>(index_of(Grade::Asked) + 1);

  NodeId add_node(AtomId atom);
  void read_evidence(NodeId id);
  [[nodiscard]] bool is_mentioned(AtomId atom, const Need& need) const;
  [[nodiscard]] Frame frame_of(AtomId atom) const;
  [[nodiscard]] TruthValue evidence_of(AtomId atom) const;

  const Program& program_;
  const Premises& premises_;
  AtomSpace& space_;
  ChainSettings settings_;
  ValuationSettings valuation_;
  std::shared_ptr<DerivationGraph> graph_;
  std::vector<Grade> reach_;  ///< by node: the nearest grade at which it serves
  std::size_t max_atoms_;
  std::size_t max_derivations_;
  std::size_t conclusions_ = 0;
  std::size_t overhead_ = 0;
  StopReason stop_ = StopReason::Complete;
  bool is_over_ = false;
  bool was_sealed_ = false;
  bool has_weak_conclusions_ = false;
};

}  // namespace credence
