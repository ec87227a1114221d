// Puts one question to all the bodies of a sample: it hides the answers, draws their negatives, and measures
// both.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "sample/negatives.hpp"

namespace credence::theory {

/// What one question adds to a sample.
struct ExampleBatch {
  struct Reading {
    std::uint32_t column;
    std::uint32_t example;  ///< among these
    std::array<Row, 3> measures;
  };

  std::vector<Example> examples;
  std::vector<Reading> readings;
  std::vector<std::uint64_t> column_work;  ///< in the units of Walker::work
  std::uint64_t other_work = 0;
};

/// The rows are by Gauge::Kind.
inline void set_measure(std::array<Row, 3>& rows, Eigen::Index candidate, Measure measure) {
  rows[0][candidate] = measure.best;
  rows[1][candidate] = measure.count;
  rows[2][candidate] = measure.flow;
}

/// For one thread; copy it for another. What it finds does not depend on the questions before.
class PairExampleMaker {
 public:
  /// Of the sample it reads the relation, the bodies, and which of those have been given up.
  PairExampleMaker(const LinkedFacts& base, std::span<const Clause> clauses, const Sample& sample);

  /// Overwrites `found`, which gets an example for each answer.
  void make(End from, Entity source, std::span<const Edge> answers, Generator generator, ExampleBatch& found);

 private:
  /// Of every target, by the clauses that ignore the source.
  [[nodiscard]] Eigen::ArrayXf standing_scores(End from) const;
  /// By the clauses that ignore the target.
  [[nodiscard]] float shared_score(const GraphView& view) const;
  void walk(const GraphView& view, ExampleBatch& found);
  void take_readings(ExampleBatch& found);

  const LinkedFacts& base_;
  std::span<const Clause> clauses_;
  const Sample& sample_;
  std::vector<std::vector<const Clause*>> clauses_of_;  ///< by column
  std::vector<std::vector<Reach>> reaches_of_;
  std::array<std::vector<std::size_t>, 2> orders_;  ///< of the columns, so that their paths share most steps
  Walker walker_;
  End from_ = Subject;
  Entity source_ = no_entity;
  std::vector<NegativeSampler> negatives_;  ///< by the end that is given
  std::vector<Entity> picked_;              ///< the negatives, then the answers
  std::vector<std::uint8_t> place_of_;      ///< by entity: one more than its place in `picked_`
};

}  // namespace credence::theory
