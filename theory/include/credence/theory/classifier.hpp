// Applies a theory that gives each subject at most one of a few values: a multinomial logistic regression on
// the clauses' readings, times the probability that the subject has a value at all. So the probabilities of
// one subject's values never add up to more than 1.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "credence/theory/forecast.hpp"

namespace credence::theory {

/// Whether the entity passes one of the tests, or there is none.
[[nodiscard]] bool is_among(const GraphView& view, std::span<const Test> subjects, Entity entity);

/// For one thread. Its members are those of Predictor, which hands such theories on to it.
class Classifier {
 public:
  void prepare(const FactGraph& graph, const Theory& theory);

  [[nodiscard]] std::vector<Forecast> weigh(const GraphView& view, End from, Entity source,
                                            std::span<const Entity> targets, std::size_t most_grounds);
  [[nodiscard]] std::vector<Forecast> rank(End from, Entity source, std::span<const Edge> stated,
                                           float least_log_odds, std::size_t limit);

 private:
  /// The sums of the clauses for one subject.
  struct Scores {
    double presence = 0;         ///< the log-odds that it has a value, before the knee
    std::vector<double> values;  ///< parallel to the theory's
  };

  /// Calls `visit(place, part)` for each value on which the clause bears, once the walker has started.
  template <class Visit>
  void each_part(const Clause& clause, const Visit& visit);
  /// Starts the walker at the subject.
  [[nodiscard]] Scores score(const GraphView& view, Entity subject);
  [[nodiscard]] float log_odds_of(const GraphView& view, Entity subject, const Scores& scores,
                                  std::size_t place) const;
  /// `lead` is the log-odds of the value against all others.
  [[nodiscard]] float log_odds_of(const GraphView& view, Entity subject, double presence, double lead) const;
  [[nodiscard]] std::vector<Ground> grounds_of(const GraphView& view, Entity subject, const Scores& scores,
                                               std::size_t place, std::size_t most);
  /// Of one value for every subject, in one walk from the value.
  void score_subjects(Entity value, std::vector<double>& scores);
  [[nodiscard]] std::vector<Forecast> weigh_subjects(Entity value);

  const FactGraph* graph_ = nullptr;
  const Theory* theory_ = nullptr;
  std::optional<Step> step_;            ///< from a subject to its stated value
  std::vector<const Clause*> clauses_;  ///< in the order that shares most steps
  Walker walker_;
  /// By entity, once a question has given a value: the highest score is kept apart from the others, so that a
  /// near certainty keeps its digits.
  struct Totals {
    double presence = 0;
    double highest = 0;
    Entity best = no_entity;
    double others = 0;  ///< the logarithm of the sum of the exponentials of all scores but the highest
  };
  std::vector<Totals> totals_;
};

}  // namespace credence::theory
