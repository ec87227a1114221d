// Adds variables and factors to a factor graph, and cuts wide gates into narrow ones (parent divorcing).
#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>
#include <span>

#include "credence/exact/junction/factor_graph.hpp"

namespace credence::junction {

struct Conjunction {
  boost::container::small_vector<Test, 4> tests;
  ground::StrengthId strength = ground::StrengthId::sure;

  [[nodiscard]] bool is_sure() const { return strength == ground::StrengthId::sure; }
};
using Conjunctions = boost::container::small_vector<Conjunction, 4>;
using Scope = boost::container::small_vector<std::uint32_t, 16>;

class GateBuilder {
 public:
  GateBuilder(FactorGraph& graph, const Shape& shape) : graph_(graph), shape_(shape) {}

  [[nodiscard]] std::uint32_t variable_count() const {
    return static_cast<std::uint32_t>(graph_.sizes.size());
  }
  std::uint32_t add_variable(Variable::Kind kind, std::uint32_t size);
  void add_factor(Factor factor, const Scope& scope);
  void add_gate(Factor::Kind kind, std::span<const Conjunction> terms, Test outcome,
                std::uint32_t threshold = none);
  /// A test for the noisy-or of the terms, with a new variable if it needs one.
  Test any_of(const Conjunctions& terms);

  /// Makes the worlds in which the term holds less likely by its strength.
  void penalise(Conjunction& term);
  /// Rules out the worlds in which the test differs from `holds`, if that is given.
  void require(Test test, std::optional<bool> holds);

  /// Replaces the uncertain terms by one gate, if there are certain ones beside them.
  void isolate_coins(Conjunctions& terms);
  /// Replaces groups of terms by gates, until one gate can take what is left.
  void narrow(Conjunctions& terms);

 private:
  /// Puts `gate`, which stands for the items before `next`, where the shape wants it. Returns the first item
  /// left.
  template <class Items>
  std::size_t requeue(Items& items, std::size_t next, const typename Items::value_type& gate) const;
  /// Replaces groups of tests by gates, until `most` are left.
  void shorten(Conjunction& term, std::size_t most);
  /// How many of the terms, from the first on, one gate can take.
  [[nodiscard]] std::size_t fitting(std::span<const Conjunction> terms) const;

  FactorGraph& graph_;
  Shape shape_;
};

/// Boost 1.74's iterators do not say that they are contiguous.
[[nodiscard]] inline std::span<const Conjunction> span_of(const Conjunctions& terms) {
  return {terms.data(), terms.size()};
}

}  // namespace credence::junction
