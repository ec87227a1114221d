// The graph as it would be without a few facts, so that those can be predicted from all the others.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "credence/theory/fact_graph.hpp"

namespace credence::theory {

/// Any threads may read it. The graph must outlive it.
class GraphView {
 public:
  /// A fan that has lost edges.
  struct Dent {
    Entity entity;
    Step step;
    float total;            ///< of the strengths that are left
    float flow_factor = 1;  ///< by which the flow of the edges that are left has grown

    [[nodiscard]] std::pair<Entity, Step> key() const { return {entity, step}; }
  };

  GraphView() = default;
  /// `hidden` are edges that leave `source` by `step`.
  explicit GraphView(const FactGraph& graph, Entity source = no_entity, Step step = no_step,
                     std::span<const Edge> hidden = {});

  [[nodiscard]] const FactGraph& whole() const { return *graph_; }
  [[nodiscard]] std::span<const Dent> dents() const { return dents_; }

  /// Null where the fan is whole.
  [[nodiscard]] const Dent* dent(Entity entity, Step step) const {
    if ((is_named(step) && relation_of(step) != relation_) || (filter_ & bit_of(entity)) == 0) return nullptr;
    const auto found = std::ranges::lower_bound(dents_, std::pair(entity, step), {}, &Dent::key);
    return found != dents_.end() && found->key() == std::pair(entity, step) ? &*found : nullptr;
  }
  [[nodiscard]] bool hides(const Edge& edge) const {
    return (filter_ & bit_of(edge.target)) != 0 && std::ranges::binary_search(atoms_, edge.atom);
  }

 private:
  static std::uint64_t bit_of(Entity entity) { return std::uint64_t{1} << (entity % 64); }

  const FactGraph* graph_ = nullptr;
  std::size_t relation_ = 0;
  std::uint64_t filter_ = 0;   ///< has the bits of the hidden facts' ends
  std::vector<AtomId> atoms_;  ///< sorted
  std::vector<Dent> dents_;    ///< by their keys
};

}  // namespace credence::theory
