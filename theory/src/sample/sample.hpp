// The data that clauses are judged on. An example hides one fact, gives one of its ends, and asks for the
// other. Its cost in bits is that of picking the answer out of all entities, for which a weighted few stand
// in. For a classifier, an example asks for the value of a subject, or whether it has one.
#pragma once

#include <Eigen/Core>

#include <array>
#include <cstdint>
#include <vector>

#include "credence/atomspace/run_control.hpp"
#include "credence/theory/theory.hpp"
#include "sample/generator.hpp"
#include "sample/heads.hpp"
#include "tuning.hpp"

namespace credence::theory {

using tuning::candidate_count;
using tuning::first_log_odds;

/// One number for each candidate of an example. The first is the answer.
using Row = Eigen::Array<float, candidate_count, 1>;

/// The probabilities for an array of log-odds. None is so small as to slow the arithmetic.
template <class Array>
[[nodiscard]] auto logistic_of(const Array& log_odds) {
  return (1 + (-log_odds).max(-20).min(40).exp()).inverse();
}

struct Example {
  AtomId hidden;
  End from;
  Entity source;
  float strength;                                  ///< of the hidden fact
  float answers;                                   ///< how many the question has, with this one
  std::array<Entity, candidate_count> candidates;  ///< the spare places hold `no_entity`
  Row multiples;                                   ///< how many entities each candidate stands for
  /// The candidates exclude one another, so a score is a logarithm of a probability, and not a log-odds.
  bool is_choice = false;
};

/// A body's measures, in the examples where it holds for any candidate.
struct BodyColumn {
  Body body;
  std::vector<std::uint32_t> examples;
  std::vector<std::array<Row, 3>> measures;  ///< by Gauge::Kind
  std::uint64_t work = 0;                    ///< of walking it, in all examples together
  bool is_too_slow = false;                  ///< it was given up, and has no measures

  [[nodiscard]] Measure measure(std::size_t place, int candidate) const {
    return {measures[place][0][candidate], measures[place][1][candidate], measures[place][2][candidate]};
  }
};

struct Sample {
  const Head* head;
  std::vector<Example> examples;
  std::vector<BodyColumn> columns;  ///< in the order of their bodies
  std::size_t walks = 0;            ///< examples with one source share a walk
  /// What an example's bits count for: a fact that is tried from both ends is still sent once.
  double share = 1;
  /// How many of the facts that can be hidden an example stands for.
  double facts_per_example = 0;
  /// Whether the work sufficed to try most of them.
  bool is_ample = false;
  /// For Holders: the log-odds that an entity is one, and how many of the others an example stands for.
  double base_log_odds = 0;
  double others_per_example = 0;

  [[nodiscard]] const BodyColumn& column_of(const Body& body) const;
};

/// The most that one sample may take.
struct SampleBudget {
  double work;  ///< in the units of Walker::work
  std::size_t examples;
};

/// Tries the facts of one head, on all threads, until they or the budget are used up.
/// Negatives are drawn mostly where `clauses` or a proposal would go wrong. There is a column for each of
/// their bodies.
[[nodiscard]] Sample draw_sample(const LinkedFacts& base, const Head& head, std::span<const Clause> clauses,
                                 std::span<const Body> proposals, SampleBudget budget, Generator& generator,
                                 const RunControl& control);

}  // namespace credence::theory
