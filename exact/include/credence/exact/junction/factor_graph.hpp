// A ground program under its observations, as a factor graph: the form that the junction tree and the Gibbs
// sampler both work on.
//
// A choice is one variable of many values, and an event is one of two. The private coins of derivations are
// summed out, and what the observations fix is no variable at all.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "credence/rules/ground/schedule.hpp"

namespace credence::junction {

inline constexpr std::uint32_t none = ~std::uint32_t{0};

/// Whether a variable has a value, or has another. The first variable is always 0, which gives the constants.
struct Test {
  std::uint32_t variable = 0;
  std::uint32_t value = 0;
  bool is_negated = false;

  [[nodiscard]] bool holds_for(std::uint32_t actual) const { return (actual == value) != is_negated; }
  friend bool operator==(const Test&, const Test&) = default;
};

inline constexpr Test passed{};
inline constexpr Test failed{.is_negated = true};

/// A conjunction of tests, with a strength.
struct Term {
  std::uint32_t first_test = 0;
  std::uint32_t test_count = 0;
  ground::StrengthId strength{};
};

struct Factor {
  enum class Kind : std::uint8_t {
    Prior,  ///< of a choice; its items are the strengths of the outcomes, and a last value may take the rest
    Table,  ///< its items are `entries`, with the last of the scope changing fastest
    Any,    ///< a noisy-or of its terms
    Logistic,  ///< as the event of that kind
  };

  Kind kind = Kind::Any;
  std::uint32_t first = 0;  ///< of its items
  std::uint32_t count = 0;
  /// The variable whose distribution this is. Without one, the factor is the likelihood of an observation.
  std::uint32_t defines = none;
  /// Whether an Any or a Logistic holds. An Any that has `failed` has one term, and is a penalty on it. For a
  /// Prior without a variable, its value is the outcome that was observed.
  Test outcome;
  std::uint32_t threshold = none;  ///< for a Logistic in a loop, its Uniform variable
  std::uint32_t first_in_scope = 0;
  std::uint32_t scope_size = 0;

  [[nodiscard]] bool has_terms() const { return kind == Kind::Any || kind == Kind::Logistic; }
};

struct Variable {
  enum class Kind : std::uint8_t {
    Random,
    Determined,  ///< by the others that its factor reads
    Looped,      ///< determined together with the rest of its loop
    Uniform,     ///< stands for a number between 0 and 1, and has no factor
  };

  Kind kind = Kind::Random;
  std::uint32_t factor = none;   ///< the one that defines it
  std::uint32_t loop_begin = 0;  ///< the members of a loop are consecutive
  std::uint32_t loop_end = 0;

  [[nodiscard]] bool is_computed() const { return kind == Kind::Determined || kind == Kind::Looped; }
};

/// How wide events are cut into narrow gates.
struct Shape {
  std::uint32_t fan_in = 0;  ///< the most variables that an Any reads; at least 2
  /// A chain of gates keeps cliques small. Otherwise they form a tree, in which a change has a short way to
  /// go.
  bool chains = true;
  /// Without it, no variable is added that has a chance of its own, so an event with many coins stays wide.
  bool splits_coins = true;
  /// Whether an event with both certain and uncertain derivations becomes a determined one over a random one.
  bool isolates_coins = false;
  /// Without it, choices that only pick the row of a table are summed out, and their outcomes have no tests.
  bool keeps_choices = false;
};

/// Outside loops, a variable comes after all that its factor reads.
struct FactorGraph {
  /// Keeps only what the observations and the questions rest on.
  FactorGraph(const ground::Schedule& schedule, std::span<const ground::Literal> observations,
              std::span<const ground::Literal> questions, const Shape& shape);

  std::vector<Variable> variables{Variable{}};
  std::vector<std::uint32_t> sizes{1};  ///< the number of values of each variable
  std::vector<Factor> factors;
  /// Those that read no variable. They move no posterior, but are a part of the observations' probability.
  std::vector<Factor> fixed_factors;
  std::vector<Term> terms;
  std::vector<Test> tests;
  std::vector<std::uint32_t> scopes;
  std::vector<double> entries;  ///< logarithms
  /// The observations rest on the variables below this, and on no others.
  std::uint32_t observed_end = 1;
  bool has_loops = false;
  /// Whether the observations were seen to be impossible without any search.
  bool is_contradictory = false;
  std::vector<std::optional<Test>> event_tests;  ///< for the events that were kept

  [[nodiscard]] Test negation(Test test) const {
    if (sizes[test.variable] == 2) return {test.variable, 1 - test.value};
    return {test.variable, test.value, !test.is_negated};
  }
  [[nodiscard]] Test test_of(ground::Literal literal) const {
    const Test test = *event_tests[index_of(literal.event())];
    return literal.is_negated() ? negation(test) : test;
  }
  [[nodiscard]] std::span<const std::uint32_t> scope_of(const Factor& factor) const {
    return std::span(scopes).subspan(factor.first_in_scope, factor.scope_size);
  }
  [[nodiscard]] std::span<const Term> terms_of(const Factor& factor) const {
    return std::span(terms).subspan(factor.first, factor.count);
  }
  [[nodiscard]] std::span<const Test> tests_of(const Term& term) const {
    return std::span(tests).subspan(term.first_test, term.test_count);
  }
};

/// What alternatives with this sum leave for none of them. Three times 1/3 leave nothing, whatever the
/// rounding.
[[nodiscard]] inline double rest_after(double sum) { return 1 - sum > 1e-12 ? 1 - sum : 0; }

/// Calls `visit()` with each combination of values for `variables`, the last changing fastest. `set(variable,
/// value)` is told of each change.
template <class Set, class Visit>
void for_each_assignment(std::span<const std::uint32_t> variables, std::span<const std::uint32_t> sizes,
                         const Set& set, const Visit& visit) {
  if (variables.empty()) return visit();
  for (std::uint32_t value = 0; value < sizes[variables[0]]; ++value) {
    set(variables[0], value);
    for_each_assignment(variables.subspan(1), sizes, set, visit);
  }
}

}  // namespace credence::junction
