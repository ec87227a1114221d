// Picks the few entities that stand in for all as the negatives of an answer. It does so in two stages, so
// that the time does not grow with the number of entities: first those that the walk reached and a sample of
// the others, then from those mostly the ones where the clauses or a proposal would go wrong.
#pragma once

#include <span>
#include <vector>

#include "credence/theory/walker.hpp"
#include "sample/sample.hpp"
#include "sample/systematic_sampler.hpp"

namespace credence::theory {

/// For one thread, and for questions that give one end.
class NegativeSampler {
 public:
  /// `standing` has each entity's score by the clauses that ignore the source.
  NegativeSampler(const LinkedFacts& base, Eigen::ArrayXf standing);

  /// Notes the targets of one body for the present question, and what these clauses of it make of them.
  void notice(std::span<const Reach> reaches, std::span<const Clause* const> clauses);

  /// Fills in the example's negatives, and ends the question. `offset` is the part of the score that all
  /// share.
  void draw(float offset, std::span<const Edge> stated, Generator& generator, Example& example);

  /// In the units of Walker::work.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  struct Notes {
    float score = 0;
    float interest = 0;
    float multiple = 0;  ///< how many entities it stands for in the pool; 0 outside it
  };

  void pick_from_pool(float offset, float eligible, Generator& generator, Example& example);

  Eigen::ArrayXf standing_;
  Eigen::ArrayXf presence_;  ///< 1 for an entity that some fact of any strength above 0 holds
  float present_;
  SystematicSampler first_stage_;  ///< of the first stage
  std::vector<Notes> notes_;       ///< by entity
  std::vector<Entity> pool_;
  std::size_t pool_size_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace credence::theory
