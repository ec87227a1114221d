// The compact form of Answers: ids and numbers only, so that millions of rows sort and stream quickly.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/atomspace/zeroed_array.hpp"
#include "credence/report/answers.hpp"
#include "credence/report/guarded_space.hpp"
#include "credence/rules/derivation_graph.hpp"

namespace credence {

inline constexpr std::size_t rows_per_task = 16384;

struct AnswerRow {
  TruthValue value;
  AtomId atom;
  NodeId node;
  std::uint32_t detail;  ///< a place in `AnswerTable::details`
  // What `sort_rows` notes of the atom, so that comparing rows seldom has to look it up.
  Type type;
  bool is_pair;  ///< a built-in, ordered link of two atoms, other than an Evaluation
  std::array<std::uint32_t, 2> child_ranks;
};

/// What only some rows have.
struct RowDetail {
  TruthValue evidence;
  Histogram shape;             ///< of the evidence, where it was given as a histogram and stands unrevised
  std::vector<AtomId> values;  ///< parallel to the variables of the row's question
};

/// The rows of one question, or all the rows of a forward run.
struct AnswerGroup {
  AtomId question = AtomId::none;
  std::vector<AtomId> variables;
  std::vector<AnswerRow> rows;
  std::vector<AtomId> shared_children;  ///< by rank; empty unless many rows share few children
  std::string reason;                   ///< why a question has no rows

  [[nodiscard]] bool is_unanswered() const { return question != AtomId::none && rows.empty(); }
};

/// What the sampler made of each node. Threads may record different nodes at once.
class Folds {
 public:
  Folds(std::size_t node_limit, std::size_t bins)
      : bins_(bins), values_(node_limit), masses_(node_limit * 2 * bins) {}

  void record(NodeId node, TruthValue value, std::span<const float> primary,
              std::span<const float> instantaneous);
  /// Unknown where the node was not sampled.
  [[nodiscard]] TruthValue value(NodeId node) const { return values_[index_of(node)]; }
  [[nodiscard]] std::size_t bins() const { return bins_; }
  /// Both histograms, the primary one first.
  [[nodiscard]] std::span<const float> masses(NodeId node) const {
    return {masses_.data() + index_of(node) * 2 * bins_, 2 * bins_};
  }

 private:
  std::size_t bins_;
  ZeroedArray<TruthValue> values_;
  ZeroedArray<float> masses_;
};

struct AnswerTable {
  /// Atoms never change, so their text is read from here with no lock.
  std::shared_ptr<const GuardedSpace> space;
  std::shared_ptr<const DerivationGraph> graph;
  std::uint64_t evidence_version = 0;
  std::vector<AnswerGroup> groups;
  std::vector<std::size_t> group_ends;          ///< how many rows there are up to the end of each group
  std::vector<RowDetail> details{RowDetail{}};  ///< the first is that of every row which has none
  std::unique_ptr<Folds> folds;                 ///< null without sampling
  std::vector<float> draws;                     ///< by row, then chain, then draw; see `Options::draws`
  std::size_t draws_per_chain = 0;
  unsigned threads = 0;
  Summary summary;

  [[nodiscard]] bool was_sampled(const AnswerRow& row) const {
    return folds && folds->value(row.node).known();
  }

  /// Fills all of `answer` but its query, atom and bindings.
  void read_numbers(const AnswerRow& row, Answer& answer) const;
  /// Whether `read_numbers` is sure to give the same for both.
  [[nodiscard]] bool same_numbers(const AnswerRow& first, const AnswerRow& second) const;
};

[[nodiscard]] std::string name_or_atomese(const AtomSpace& space, AtomId atom);

/// Spreads the mass of `from` over the bins of `to`.
void rebin(std::span<const float> from, std::span<float> to);

}  // namespace credence
