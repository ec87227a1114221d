// A learned theory: the clauses of one relation, whose weights add up to the log-odds of a missing fact.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "credence/rules/theory/fact_graph.hpp"

namespace credence::theory {

inline constexpr std::size_t longest_path = 6;

/// The steps from a fact's subject to its object. With none, the two are the same entity.
struct Path {
  std::array<Step, longest_path> steps{};
  std::uint8_t length = 0;

  [[nodiscard]] std::span<const Step> view() const { return std::span(steps).first(length); }
  void push_back(Step step) { steps[length++] = step; }
  /// As it is walked from that end.
  [[nodiscard]] Path from(End end) const {
    Path walked = *this;
    for (std::size_t place = 0; end == Object && place < length; ++place)
      walked.steps[place] = inverse(steps[length - 1 - place]);
    return walked;
  }
  friend auto operator<=>(const Path&, const Path&) = default;
};

/// What one end must be: the constant itself, or an entity with a step to the constant or to anything.
struct Condition {
  Step step = no_step;
  Entity constant = no_entity;

  [[nodiscard]] bool is_empty() const { return step == no_step && constant == no_entity; }
  friend auto operator<=>(const Condition&, const Condition&) = default;
};

/// What a clause asks of a pair of entities.
struct Body {
  bool has_path = false;
  Path path;
  std::array<Condition, 2> conditions;

  [[nodiscard]] bool ignores(End end) const { return !has_path && conditions[end].is_empty(); }
  friend auto operator<=>(const Body&, const Body&) = default;
};

/// How far a body holds for one pair. Each way to satisfy it counts as the product of its facts.
struct Measure {
  float best = 0;   ///< the strongest way
  float count = 0;  ///< the sum of all ways
  float flow = 0;   ///< the same, with the flows of the path's edges for their strengths

  friend Measure operator*(Measure a, Measure b) {
    return {a.best * b.best, a.count * b.count, a.flow * b.flow};
  }
};

/// How a measure becomes the number that a clause's weight multiplies.
struct Gauge {
  enum class Kind : std::uint8_t { Best, Count, Flow };

  Kind kind = Kind::Best;
  float scale = 1;  ///< a count or a flow weighs in proportion below this, and by its logarithm above

  [[nodiscard]] float read(Measure measure) const {
    if (kind == Kind::Best) return measure.best;
    return std::log(1 + (kind == Kind::Count ? measure.count : measure.flow) / scale);
  }
  friend auto operator<=>(const Gauge&, const Gauge&) = default;
};

/// Where facts hold by degree, what a clause that applies says of the degree.
struct Vote {
  float say = 0;  ///< relative to the theory's own level
  float level = 0;
  float slope = 0;

  [[nodiscard]] float degree(Measure measure) const { return level + slope * measure.best; }
};

struct Clause {
  Body body;
  Gauge gauge;
  float weight = 0;
  Vote vote;
  TruthValue record;           ///< the share of the pairs it applies to that are stated, and their number
  double bits = 0;             ///< what it saves given all the others, after its own cost
  AtomId atom = AtomId::none;  ///< that states it
};

/// Clauses that apply together often say the same thing. So past some log-odds, more support counts for less.
struct Knee {
  float start = 0;
  float share = 1;  ///< of each unit above the start

  template <class Number>
  [[nodiscard]] Number bend(Number sum) const {
    return sum - (1 - share) * std::max<Number>(sum - start, 0);
  }
};

struct Theory {
  Relation head;
  float bias = 0;
  Knee knee;
  float level = 1;         ///< the degree of a fact on which no clause votes
  float completeness = 0;  ///< the share of the true facts that the base was taken to state
  double count = 0;        ///< the facts that it was fitted to
  std::vector<Clause> clauses;
};

/// What a graph needs for these theories to be applied to it.
[[nodiscard]] inline FactGraph::Likenesses likenesses_for(std::span<const Theory> theories) {
  const auto reads_one = [](const Clause& clause) {
    return std::ranges::any_of(clause.body.path.view(), is_likeness);
  };
  return FactGraph::Likenesses{std::ranges::any_of(
      theories, [&](const Theory& theory) { return std::ranges::any_of(theory.clauses, reads_one); })};
}

[[nodiscard]] inline double logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

}  // namespace credence::theory
