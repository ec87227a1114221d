// The best models of a concept for a set of examples. A model has one formula for each part of an item, and
// accepts the item if each formula accepts its part.
#pragma once

#include <span>
#include <vector>

#include "concept/formulas.hpp"
#include "credence/induction/posterior.hpp"

namespace credence::concepts {

using Item = std::vector<Node>;

struct LabelledItem {
  Item parts;
  bool positive;
};

class Hypotheses {
 public:
  /// The items have equally many parts, and one at least is positive.
  Hypotheses(const Taxonomy& taxonomy, ClassPrior& prior, std::span<const LabelledItem> examples,
             bool typical, const RunControl& control);

  /// The model of this rank among those that are made of formulas.
  [[nodiscard]] std::string describe(std::size_t rank) const;
  /// The first `count`, best first, and the incompressible model among them.
  [[nodiscard]] std::vector<Model> best_models(std::size_t count) const;
  /// By the whole mixture. For a class, it is the probability that the concept holds the class as such.
  [[nodiscard]] double probability(const Item& item) const;
  [[nodiscard]] bool best_accepts(const Item& item) const;
  /// The classes that the first `count` models name in their first part.
  [[nodiscard]] std::vector<Node> named_classes(std::size_t count) const;

 private:
  struct Choice {
    std::vector<std::uint32_t> formulas;  ///< by part
    double model_bits = 0;
    double data_bits = 0;
    Flags rejects;

    [[nodiscard]] double bits() const { return model_bits + data_bits; }
  };

  void combine_parts(std::size_t negatives);
  /// For each part, which of its formulas accept it.
  [[nodiscard]] std::vector<Flags> verdicts_on(const Item& item) const;
  [[nodiscard]] static bool accepts(const Choice& choice, std::span<const Flags> verdicts);

  const Taxonomy& taxonomy_;
  std::vector<std::vector<Formula>> parts_;
  std::vector<Choice> choices_;  ///< best first
  /// Each thing belongs or not by the toss of a coin.
  Model incompressible_{"incompressible"};
  std::vector<double> posterior_;  ///< by choice
};

}  // namespace credence::concepts
