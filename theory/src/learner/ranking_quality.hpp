// Scores theories on facts that were held out.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "credence/theory/rule_learning.hpp"
#include "sample/heads.hpp"

namespace credence::theory {

/// A held-out table has new subjects, each with its other cells beside the one that is wanted. This gives the
/// facts of the base together with those cells, as Atomese; or nothing, if the held-out facts have none.
[[nodiscard]] std::string with_new_subjects(const AtomSpace& base, const Facts& facts,
                                            const Selection& wanted, const AtomSpace& held_out);

class RankingTest {
 public:
  /// Takes the facts of `held_out` that `base` does not state, or throws a usage error if there are none.
  /// Those of a relation in `facts` count only if it is `wanted`, or nothing is.
  RankingTest(const AtomSpace& base, const Facts& facts, const FactGraph& graph, const Selection& wanted,
              const AtomSpace& held_out);

  [[nodiscard]] RankingQuality run(std::span<const Theory> theories) const;

  /// Of the held-out facts that cannot be ranked.
  [[nodiscard]] const std::vector<Warning>& warnings() const { return warnings_; }

 private:
  /// The held-out answers to each question about one relation.
  using Quiz = std::map<std::pair<End, Entity>, std::vector<Entity>>;

  [[nodiscard]] std::vector<double> rank_answers(const Theory& theory) const;

  /// Adds the sums of the losses and the hits of a classifier.
  void classify(const Theory& theory, RankingQuality& quality) const;

  const Facts& facts_;
  const FactGraph& graph_;
  std::vector<Quiz> quizzes_;              ///< by relation
  std::vector<std::vector<Fact>> tested_;  ///< the same, with those that are denied
  std::size_t fact_count_ = 0;
  std::vector<Warning> warnings_;
};

}  // namespace credence::theory
