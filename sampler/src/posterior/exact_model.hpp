// Exact posteriors as a function of the strengths: by a junction tree where one fits, else on decision
// diagrams.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "credence/exact/compiler.hpp"
#include "credence/exact/junction/junction_tree.hpp"

namespace credence::posterior {

using Posteriors = junction::JunctionTree::Posteriors;

/// Its events and literals.
[[nodiscard]] inline double size_of(const ground::Program& program) {
  return static_cast<double>(program.events.size() + program.literals.size());
}

/// How many reasons can be tried, at so many posteriors for each. It is at least 1.
[[nodiscard]] std::size_t affordable_reasons(const ground::Program& program, double calls_each);

class ExactModel {
 public:
  virtual ~ExactModel() = default;

  /// The doubles that one lane needs, which also measure its work.
  [[nodiscard]] virtual std::size_t entries() const = 0;
  /// Nothing after a stop.
  [[nodiscard]] virtual std::optional<Posteriors> evaluate(
      const junction::StrengthValues& strengths) const = 0;
  /// Of the observations alone. Nothing after a stop.
  [[nodiscard]] virtual std::optional<junction::Gradient> gradient(
      const junction::StrengthValues& strengths) const = 0;
};

struct ExactQuery {
  const ground::Schedule& schedule;
  std::span<const ground::Literal> observations;
  std::span<const ground::Literal> questions;
  const RunControl& control;
};

/// Each gives null where the model does not fit.
[[nodiscard]] std::unique_ptr<ExactModel> tree_model(const ExactQuery& query, double most_entries);
[[nodiscard]] std::unique_ptr<ExactModel> exact_model(const ExactQuery& query, double most_entries,
                                                      exact::Effort effort);

}  // namespace credence::posterior
