// Scores theories on facts that were held out.
#pragma once

#include <map>
#include <vector>

#include "credence/induction/rule_learning.hpp"
#include "credence/rules/theory/theory.hpp"

namespace credence::theory {

class RankingTest {
 public:
  /// Takes the facts of `held_out` that `base` does not state, or throws a usage error if there are none.
  /// Those of a relation in `facts` count only if it is among `heads`.
  RankingTest(const AtomSpace& base, const Facts& facts, const FactGraph& graph,
              std::span<const std::size_t> heads, const AtomSpace& held_out);

  [[nodiscard]] RankingQuality run(std::span<const Theory> theories) const;

  /// Of the held-out facts that cannot be ranked.
  [[nodiscard]] const std::vector<Warning>& warnings() const { return warnings_; }

 private:
  /// The held-out answers to each question about one relation.
  using Quiz = std::map<std::pair<End, Entity>, std::vector<Entity>>;

  [[nodiscard]] std::vector<double> rank_answers(const Theory& theory) const;

  const Facts& facts_;
  const FactGraph& graph_;
  std::vector<Quiz> quizzes_;  ///< by relation
  std::size_t fact_count_ = 0;
  std::vector<Warning> warnings_;
};

}  // namespace credence::theory
