// What one run has found so far, whichever way it chains.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "credence/chainer/chainer.hpp"
#include "credence/rules/valuation.hpp"
#include "grounding/joins/database.hpp"
#include "program/program.hpp"
#include "state/premises.hpp"

namespace credence {

/// A derivation on its way into the graph.
struct Candidate {
  Derivation derivation;
  AtomId atom;
  std::uint32_t depth;
  float strength;
  float count;
};

/// While the search goes on, a node's value is that of its best single derivation. That only decides whether
/// it is worth going on from; `conclude` gives the real values.
/// Const members may run on many threads at once, while no other member runs.
class SearchState {
 public:
  /// `premises` must outlive it.
  SearchState(const Program& program, const ChainSettings& settings, const Premises& premises,
              const RunControl& control, Fill fill);

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const ChainSettings& settings() const { return settings_; }
  [[nodiscard]] const ValuationSettings& valuation() const { return valuation_; }
  [[nodiscard]] DerivationGraph& graph() const { return *graph_; }
  /// It holds the tables of the joins, and keeps the budget for those and the graph together.
  [[nodiscard]] grounding::Database& database() { return database_; }

  [[nodiscard]] const Premises& premises() const { return premises_; }
  /// Whether the atom is asserted, or users' rules conclude it.
  [[nodiscard]] bool is_given(AtomId atom) const {
    return space_.has_evidence(atom) || premises_.atoms.contains(atom);
  }

  /// Whether a class model decides a stated link, which then serves only where a chained one would.
  [[nodiscard]] bool is_absorbed(AtomId atom) const {
    return settings_.models && settings_.models->absorbs(atom);
  }

  /// The atom's node, with its evidence read.
  NodeId node_for(AtomId atom);
  /// Makes nodes for all atoms that are given, and for all possible base rates.
  void add_all_given();

  /// Whether the node may serve as a premise of that grade.
  [[nodiscard]] bool serves(NodeId node, Grade grade) const { return reach_[index_of(node)] <= grade; }
  /// The atom's node if it may serve so, or else none.
  [[nodiscard]] NodeId serving(AtomId atom, Grade grade) const {
    const NodeId node = graph_->find(atom);
    return serves(node, grade) ? node : NodeId::none;
  }
  /// Whether the node has a derivation.
  [[nodiscard]] bool is_derived(NodeId node) const {
    return index_of(node) < is_derived_.size() && is_derived_[index_of(node)];
  }

  /// Gives the candidate its depth and value, once it has its atom. False if the atom takes no such
  /// derivation.
  [[nodiscard]] bool appraise(Candidate& candidate) const;

  /// Adds the derivation, unless a limit forbids. Returns its conclusion, or none, and whether that can now
  /// serve where it could not before.
  struct Outcome {
    NodeId node = NodeId::none;
    bool is_delta = false;
  };
  Outcome commit(Candidate candidate, Derivation* replaced = nullptr);

  [[nodiscard]] std::size_t conclusions() const { return conclusions_; }
  /// Counts other memory against the budget, in units of one derivation.
  void spend(std::size_t units);
  void spend_on_answer();

  /// Records why the run falls short; the gravest reason stays.
  void stop(StopReason reason) { database_.stop(reason); }
  [[nodiscard]] StopReason stop_reason() const { return database_.stop_reason(); }
  /// Whether the search has to end now. Limits of depth only prune it.
  [[nodiscard]] bool is_over() const { return database_.is_over(); }
  /// How many conclusions were left unknown for falling short of the least confidence.
  [[nodiscard]] std::size_t too_weak() const { return too_weak_; }

  /// Values the graph. Returns the nodes that turn out to be better known than their best derivation alone
  /// suggested, and that the search should now go on from. With a large graph, a stop throws ground::Stopped.
  std::vector<NodeId> conclude();

  /// Revises the primary values in the space.
  [[nodiscard]] Inference publish() const;

 private:
  /// No premise of a rule takes this grade.
  static constexpr Grade answers_only = Grade::Asked;
  static constexpr auto out_of_reach = static_cast<Grade>(index_of(Grade::Asked) + 1);

  void value();
  NodeId add_node(AtomId atom);
  void read_evidence(NodeId id);
  [[nodiscard]] Frame frame_of(AtomId atom) const;
  [[nodiscard]] TruthValue evidence_of(AtomId atom) const;

  const Program& program_;
  const Premises& premises_;
  AtomSpace& space_;
  ChainSettings settings_;
  ValuationSettings valuation_;
  std::shared_ptr<DerivationGraph> graph_;
  std::vector<Grade> reach_;  ///< by node: the nearest grade at which it serves
  std::vector<bool> is_derived_;
  const RunControl control_;  ///< it leaves the reports of progress to the search
  grounding::Database database_;
  std::size_t conclusions_ = 0;
  std::size_t too_weak_ = 0;
  bool was_sealed_ = false;
};

}  // namespace credence
