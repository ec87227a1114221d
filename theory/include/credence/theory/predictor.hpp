// Applies a theory to the facts: which are likeliest to be missing, how likely, and on what grounds.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "credence/theory/classifier.hpp"

namespace credence::theory {

/// For one thread. It makes a forecast for an unstated pair only where some clause applies.
class Predictor {
 public:
  /// Questions will give the entity at the end `from`. The graph and the theory must outlive their use.
  void prepare(const FactGraph& graph, const Theory& theory, End from);

  /// For targets in any order, with up to `most_grounds` grounds each.
  [[nodiscard]] std::vector<Forecast> weigh(Entity source, std::span<const Entity> targets,
                                            std::size_t most_grounds);

  /// The same for the targets of edges that leave the source by the theory's relation, which is `relation`,
  /// as if those were not stated. One to which no clause applies gets the bias.
  [[nodiscard]] std::vector<Forecast> weigh_hidden(Entity source, std::size_t relation,
                                                   std::span<const Edge> hidden, std::size_t most_grounds);

  /// The `limit` strongest of at least those log-odds, without grounds, leaving out the targets of `stated`.
  /// Ties go to the lower entity.
  [[nodiscard]] std::vector<Forecast> rank(Entity source, std::span<const Edge> stated, float least_log_odds,
                                           std::size_t limit);

  /// Gives each entity its log-odds as the target, before the knee and whether or not a clause applies.
  /// It takes no account of the theory's room, and is not for a classifier.
  void score_all(const GraphView& view, Entity source, std::vector<float>& log_odds);

  [[nodiscard]] std::uint64_t work() const { return walker_.work(); }

 private:
  struct Score {
    float standing = 0;  ///< from the clauses that ignore the source
    float sum = 0;       ///< from the others
    std::uint32_t is_touched = 0;
  };

  [[nodiscard]] std::vector<Forecast> weigh_in(const GraphView& view, Entity source,
                                               std::span<const Entity> targets, std::size_t most_grounds);
  /// By how much the log-odds of the entity's missing facts must fall, so that those fit in its room.
  [[nodiscard]] float crowding(End end, Entity entity);
  void tabulate_standing();
  /// Fills in the sums, and returns what the clauses that ignore the target add.
  float accumulate(const GraphView& view, Entity source);
  [[nodiscard]] std::vector<Forecast> likeliest(float offset, float least_log_odds, std::size_t limit);

  const FactGraph* graph_ = nullptr;
  const Theory* theory_ = nullptr;
  End from_ = Subject;
  std::vector<const Clause*> clauses_;  ///< in the order that shares most steps
  Walker walker_;
  bool has_standing_ = false;
  std::vector<Score> scores_;
  std::vector<Entity> by_standing_;
  std::vector<Entity> touched_;
  std::size_t touched_count_ = 0;
  Classifier classifier_;
  std::array<std::unique_ptr<Predictor>, 2> scorers_;  ///< by end, for `crowding`
  std::array<std::unordered_map<Entity, float>, 2> crowdings_;
};

}  // namespace credence::theory
