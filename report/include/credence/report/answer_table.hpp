// The compact form of Answers: ids and numbers only, so that millions of rows sort and stream quickly.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/atomspace/zeroed_array.hpp"
#include "credence/chainer/certain_rows.hpp"
#include "credence/chainer/worlds.hpp"
#include "credence/report/answers.hpp"
#include "credence/report/guarded_space.hpp"
#include "credence/rules/derivation_graph.hpp"
#include "credence/sampler/worlds.hpp"

namespace credence {

inline constexpr std::size_t rows_per_task = 16384;

/// Either PLN answers, by `node`, or the worlds do, or the row is evidence that took no part in the run.
struct AnswerRow {
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  TruthValue value;
  AtomId atom = AtomId::none;
  NodeId node = NodeId::none;
  std::uint32_t world = none;  ///< a place in `Worlds::atoms`
  std::uint32_t drawn = none;  ///< its question in `AnswerTable::estimates`, if that has histograms for it
  std::uint32_t detail = 0;    ///< a place in `AnswerTable::details`
  std::uint32_t match = 0;     ///< for `AnswerGroup::values_of`
  std::uint32_t block = none;  ///< if `match` is a row of one of `AnswerGroup::blocks`
  float error = 0;
  Method method = Method::Asserted;
  // What `sort_rows` notes of the atom, so that comparing rows seldom has to look it up.
  bool is_flat = false;  ///< a fact or an ordered, built-in link whose parts are all nodes, and all ranked
  Type type = Type::none;
  std::array<std::uint32_t, 3> part_ranks{};  ///< 0 where it has no such part

  /// Takes its value from the worlds.
  void take(const worlds::Estimate& estimate, const GroundAtom& ground) {
    value = estimate.value;
    if (ground.count > 0 && !ground.meets_observation) value.count = ground.count;
    error = estimate.error;
    method =
        ground.rests_on_estimate && estimate.method != Method::Bound ? Method::Estimated : estimate.method;
  }
};

/// What only the rows of stated atoms have.
struct RowDetail {
  TruthValue evidence;
  Histogram shape;  ///< of the evidence, where it was given as a histogram and stands unrevised
};

/// Certain rows that stand together in the order of their group. Each becomes an AnswerRow only while it is
/// read.
struct RowBlock {
  CertainRows rows;
  std::size_t place = 0;          ///< of its first row, among all of the group
  std::size_t listed_before = 0;  ///< how many of `AnswerGroup::rows` come before it
};

/// The rows of one question, or all the rows of a forward run.
struct AnswerGroup {
  AtomId question = AtomId::none;
  std::vector<AtomId> variables;
  std::vector<AnswerRow> rows;  ///< but for those of the blocks; `AnswerTable::visit_rows` gives all
  std::vector<RowBlock> blocks;
  std::vector<AtomId> values;                      ///< by match, then variable
  std::vector<AtomId> shared_parts;                ///< by rank; empty unless many rows share few parts
  std::unique_ptr<Column<std::uint32_t>> rank_of;  ///< the inverse, from 1
  std::string reason;                              ///< why a question has no rows

  [[nodiscard]] bool empty() const { return rows.empty() && blocks.empty(); }
  /// Once it is sorted.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool is_unanswered() const { return question != AtomId::none && empty(); }
  /// Parallel to `variables`.
  [[nodiscard]] std::span<const AtomId> values_of(const AnswerRow& row) const {
    if (row.block != AnswerRow::none) return blocks[row.block].rows.row(row.match).first(variables.size());
    return std::span(values).subspan(row.match * variables.size(), variables.size());
  }
};

/// Some consecutive rows of one group.
struct RowSlice {
  std::size_t query = 0;
  std::size_t first = 0;  ///< the place of its first row in the group
  std::span<const AnswerRow> rows;
};

/// Whether the rows of blocks get their atoms. Without, the atom of each is none.
enum class RowAtoms : bool { Spared, Made };

/// What the sampler made of each node. Threads may record different nodes at once.
class Folds {
 public:
  Folds(std::size_t node_limit, std::size_t bins)
      : bins_(bins),
        values_(node_limit),
        errors_(node_limit),
        intervals_(node_limit),
        masses_(node_limit * 2 * bins) {}

  void record(NodeId node, TruthValue value, std::span<const float> primary,
              std::span<const float> instantaneous, double error);
  /// For a node whose draws were at hand, and give its interval more exactly than its histogram does.
  void record_interval(NodeId node, Interval interval) {
    intervals_[index_of(node)] = {static_cast<float>(interval.low), static_cast<float>(interval.high)};
  }
  [[nodiscard]] std::optional<Interval> interval(NodeId node) const {
    const auto [low, high] = intervals_[index_of(node)];
    return high > 0 ? std::optional(Interval{low, high}) : std::nullopt;
  }
  /// Unknown where the node was not sampled.
  [[nodiscard]] TruthValue value(NodeId node) const { return values_[index_of(node)]; }
  [[nodiscard]] float error(NodeId node) const { return errors_[index_of(node)]; }
  [[nodiscard]] std::size_t bins() const { return bins_; }
  /// Both histograms, the primary one first.
  [[nodiscard]] std::span<const float> masses(NodeId node) const {
    return {masses_.data() + index_of(node) * 2 * bins_, 2 * bins_};
  }

 private:
  std::size_t bins_;
  ZeroedArray<TruthValue> values_;
  ZeroedArray<float> errors_;
  ZeroedArray<std::array<float, 2>> intervals_;
  ZeroedArray<float> masses_;
};

struct AnswerTable {
  /// Atoms never change, so their text is read from here with no lock.
  std::shared_ptr<const GuardedSpace> space;
  std::shared_ptr<const DerivationGraph> graph;
  std::shared_ptr<const Worlds> worlds;
  std::uint64_t evidence_version = 0;
  bool rests_on_given = false;  ///< on observations that the base does not hold
  std::vector<AnswerGroup> groups;
  std::vector<std::size_t> group_ends;          ///< how many rows there are up to the end of each group
  std::vector<RowDetail> details{RowDetail{}};  ///< the first is that of every row which has none
  std::unique_ptr<Folds> folds;                 ///< null without sampling
  worlds::Results estimates;
  std::vector<float> draws;  ///< by row, then chain, then draw; see `Options::draws`
  std::size_t draws_per_chain = 0;
  unsigned threads = 0;
  Summary summary;

  /// Gives the rows of a sorted group from `begin` to `end`, a slice at a time. Any threads may call it.
  void visit_rows(std::size_t query, std::size_t begin, std::size_t end, RowAtoms atoms,
                  const std::function<void(const RowSlice&)>& visit) const;
  /// Gives each row of the group, with its atom.
  void for_each_row(const AnswerGroup& group, const std::function<void(const AnswerRow&)>& visit) const;

  [[nodiscard]] bool was_sampled(const AnswerRow& row) const {
    return folds && (row.drawn != AnswerRow::none || folds->value(row.node).known());
  }
  /// Both histograms of a row that was sampled, the primary one first.
  [[nodiscard]] std::span<const float> masses(const AnswerRow& row) const {
    return row.drawn != AnswerRow::none ? estimates.histograms(row.drawn) : folds->masses(row.node);
  }

  /// Fills all of `answer` but its query, atom and bindings.
  void read_numbers(const AnswerRow& row, Answer& answer) const;
  /// Whether `read_numbers` is sure to give the same for both.
  [[nodiscard]] bool same_numbers(const AnswerRow& first, const AnswerRow& second) const;
};

struct Decisions {
  std::vector<Decision> decisions;
  Learned::Outcomes outcomes;
  Summary summary;  ///< that of the run, with the warnings of deciding
};

/// What all rows of blocks have in common.
[[nodiscard]] inline AnswerRow certain_row() { return {.value = {1, certain}, .method = Method::Exact}; }

[[nodiscard]] std::string name_or_atomese(const AtomSpace& space, AtomId atom);

/// Spreads the mass of `from` over the bins of `to`.
void rebin(std::span<const float> from, std::span<float> to);

}  // namespace credence
