// The language bias: which bodies a head may have, and where a number may be cut.
#pragma once

#include <vector>

#include "sample/heads.hpp"
#include "tuning.hpp"

namespace credence::theory {

/// Any threads may read it.
class Language {
 public:
  Language(const Facts& facts, Selection excluded);

  [[nodiscard]] bool allows(const Head& head, const Body& body) const;

  /// The different numbers that the step leads to, in order. It is empty unless the step measures its
  /// subject.
  [[nodiscard]] std::span<const double> numbers(Step step) const {
    return is_named(step) ? scales_[step].numbers : std::span<const double>();
  }
  /// Appends a test for each quantile of the step's numbers, of the side on which this one lies.
  void add_thresholds(Step step, double number, std::vector<Test>& tests) const;
  /// The bodies that differ from this one by the bound of one threshold, more of them near than far.
  [[nodiscard]] std::vector<Body> with_bounds_moved(const Body& body) const;

 private:
  struct Scale {
    std::vector<double> numbers;
    std::vector<double> quantiles;
  };

  /// Whether a path would say only what tests say more clearly, or would take one number for another.
  [[nodiscard]] bool is_obscure(const Head& head, std::span<const Step> steps) const;
  /// `constant` is where the step leads, if that is fixed.
  [[nodiscard]] bool may_cross(Step step, Entity constant = no_entity) const;

  Selection excluded_;
  std::optional<std::uint32_t> unary_;           ///< the relation of the predicates of one argument
  std::span<const double> numbers_;              ///< by entity
  std::vector<std::vector<Entity>> categories_;  ///< by step: the entities that it leads to, if they are few
  std::vector<Scale> scales_;                    ///< by step
};

}  // namespace credence::theory
