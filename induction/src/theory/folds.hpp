// Hides each fact in turn, so that it never serves as evidence for itself. The facts are dealt into folds,
// and those of a fold are predicted from a graph of all the others: just as missing facts will be.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "credence/rules/theory/fact_graph.hpp"

namespace credence::theory {

/// Any threads may read it.
class Folds {
 public:
  struct Fold {
    FactGraph graph;
    /// By entity: 1 if the graph holds it, else 0. That one is missing would betray a hidden fact about it.
    std::vector<float> presence;
    std::size_t present = 0;
  };

  struct Link {
    Step step;
    Entity target;
    std::uint32_t fold;
  };

  Folds(const Facts& facts, std::uint64_t seed);

  [[nodiscard]] const Facts& facts() const { return facts_; }
  [[nodiscard]] const FactGraph& whole() const { return whole_; }
  /// In a very large base only some folds are ever hidden.
  [[nodiscard]] std::size_t size() const { return folds_.size(); }
  [[nodiscard]] const Fold& operator[](std::size_t fold) const { return folds_[fold]; }
  [[nodiscard]] std::uint32_t fold_of(std::size_t relation, const Fact& fact) const;

  /// Every fact of some strength that holds the entity, in a shuffled order.
  [[nodiscard]] std::span<const Link> links(Entity entity) const {
    return std::span(links_).subspan(first_link_[entity], first_link_[entity + 1] - first_link_[entity]);
  }

 private:
  void list_links();

  const Facts& facts_;
  std::uint64_t seed_;
  FactGraph whole_;
  std::vector<Fold> folds_;
  std::vector<Link> links_;
  std::vector<std::size_t> first_link_;
};

/// A stream of random numbers that is the same on every platform.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next();
  std::size_t below(std::size_t limit) { return next() % limit; }
  float fraction() { return static_cast<float>(next() >> 40U) * 0x1p-24F; }

 private:
  std::uint64_t state_;
};

}  // namespace credence::theory
