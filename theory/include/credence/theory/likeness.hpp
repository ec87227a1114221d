// Finds the entities that have most in common with one. Two entities share a trait where the same step leads
// from both to the same target. Their likeness is the sum over the shared traits, each by its rarity, over
// the root of the product of their numbers of facts. So it lies between 0 and 1.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "credence/theory/graph_view.hpp"

namespace credence::theory {

/// For one thread. The graph must have been made with its likenesses.
class LikenessFinder {
 public:
  /// The steps of likeness from the entity, valid until the next call. A strength is a likeness. The flows
  /// add up to 1, and go mostly to the nearest. Those who tie for the last place are all left out.
  [[nodiscard]] std::span<const Edge> nearest(const GraphView& view, Entity entity);

  /// In the units of Walker::work.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  /// Returns how many entities it has touched.
  std::size_t add_up_traits(const GraphView& view, Entity entity);

  std::vector<float> sums_;  ///< by entity
  std::vector<Entity> touched_;
  std::vector<Edge> nearest_;
  std::uint64_t work_ = 0;
};

/// The fact of each by which `other`, one of those nearest to `entity`, has the trait that they owe most to.
/// A likeness rests on many facts, and does not vary with these: so they are given a strength of 1.
[[nodiscard]] std::array<Edge, 2> main_shared_trait(const GraphView& view, Entity entity, Entity other);

}  // namespace credence::theory
