// A learned theory: the clauses of one relation, whose weights add up to the log-odds of a missing fact.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "credence/theory/fact_graph.hpp"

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

/// A comparison with a number.
struct Threshold {
  enum class Kind : std::uint8_t { Below, AtLeast, Above, AtMost, None };

  Kind kind = Kind::None;
  double bound = 0;

  [[nodiscard]] bool exists() const { return kind != Kind::None; }
  /// NaN passes none.
  [[nodiscard]] bool admits(double number) const {
    return std::array{number<bound, number >= bound, number> bound, number <= bound, true}[index_of(kind)];
  }
  friend auto operator<=>(const Threshold&, const Threshold&) = default;
};

/// What an entity must be: the constant itself, or one with a step to the constant, to a number that passes
/// the threshold, or to anything. With `via`, that is asked of an entity one step away, as in
/// `friend(x, a), age(a, b), b < 18`.
struct Test {
  Step step = no_step;
  Entity constant = no_entity;
  Step via = no_step;
  Threshold threshold;

  [[nodiscard]] bool is_empty() const { return step == no_step && constant == no_entity; }
  /// Whether any fact of its step will do, so that it counts the entity's facts.
  [[nodiscard]] bool is_open() const {
    return step != no_step && constant == no_entity && !threshold.exists();
  }
  friend auto operator<=>(const Test&, const Test&) = default;
};

inline constexpr std::size_t most_tests = 3;

/// The tests that one end must pass, all together.
class Condition {
 public:
  Condition() = default;
  explicit Condition(Test test) : tests_{test} {}

  [[nodiscard]] bool is_empty() const { return tests_[0].is_empty(); }
  [[nodiscard]] std::span<const Test> tests() const {
    return {tests_.begin(), std::ranges::find_if(tests_, &Test::is_empty)};
  }
  /// The entity that it names, if any.
  [[nodiscard]] Entity constant() const {
    const auto found = std::ranges::find(tests_, no_step, &Test::step);
    return found != tests_.end() ? found->constant : no_entity;
  }

  /// Returns whether it has the test now, which fails only where it is full.
  bool add(Test test) {
    if (std::ranges::count(tests_, test) > 0) return true;
    if (!tests_.back().is_empty()) return false;
    tests_.back() = test;
    for (std::size_t place = most_tests - 1; place > 0 && tests_[place] < tests_[place - 1]; --place)
      std::swap(tests_[place], tests_[place - 1]);
    return true;
  }

  /// The same with `change(test)` applied to a copy of each test.
  template <class Change>
  [[nodiscard]] Condition changed(const Change& change) const {
    Condition result;
    for (Test test : tests()) {
      change(test);
      result.add(test);
    }
    return result;
  }

  friend auto operator<=>(const Condition&, const Condition&) = default;

 private:
  std::array<Test, most_tests> tests_;  ///< sorted, so that equal conditions compare equal; empty ones last
};

/// What a clause asks of a pair of entities.
struct Body {
  bool has_path = false;
  Path path;
  std::array<Condition, 2> conditions;

  [[nodiscard]] bool ignores(End end) const { return !has_path && conditions[end].is_empty(); }
  template <class Predicate>
  [[nodiscard]] bool has_test(const Predicate& predicate) const {
    return std::ranges::any_of(conditions[Subject].tests(), predicate) ||
           std::ranges::any_of(conditions[Object].tests(), predicate);
  }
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

/// How uncertain a theory's probabilities are.
struct Spread {
  float log_odds = 1;  ///< their standard deviation, from the weights and the form of the model
  float missing = 0;   ///< the coefficient of variation of the number of missing facts
};

struct Theory {
  Relation head;
  float bias = 0;
  Knee knee;
  float level = 1;         ///< the degree of a fact on which no clause votes
  float completeness = 0;  ///< the share of the true facts that the base was taken to state
  double count = 0;        ///< the facts that it was fitted to
  Spread spread;
  /// By end: the most facts that an entity is taken to have there, stated and missing together; 0 for any.
  std::array<float, 2> room{};
  std::vector<Clause> clauses;

  /// Only of a classifier, sorted: the objects of which a subject has at most one. For a predicate of one
  /// argument, the predicate itself. The bias and the clauses that ignore the object say whether a subject
  /// has a value; the others choose it, by a softmax.
  std::vector<Entity> values;
  /// A classifier speaks only of entities that pass one of these, or of all if there is none.
  std::vector<Test> subjects;

  [[nodiscard]] bool is_classifier() const { return !values.empty(); }
  /// Whether it is about one predicate of one argument.
  [[nodiscard]] bool is_unary() const { return head == unary_relation && is_classifier(); }
  /// That predicate, or else `no_entity`.
  [[nodiscard]] Entity predicate() const { return is_unary() ? values[0] : no_entity; }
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
[[nodiscard]] inline double logit(double probability) { return std::log(probability / (1 - probability)); }

}  // namespace credence::theory
