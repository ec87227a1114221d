// The facts as the search reads them: by relation, as a graph to walk, and by the entities that they hold.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "credence/theory/fact_graph.hpp"

namespace credence::theory {

/// Any threads may read it.
class LinkedFacts {
 public:
  struct Link {
    Step step;
    Entity target;
    AtomId atom;
  };

  LinkedFacts(const Facts& facts, std::uint64_t seed);

  [[nodiscard]] const Facts& facts() const { return facts_; }
  [[nodiscard]] const FactGraph& graph() const { return graph_; }

  /// Every fact of some strength that holds the entity, in a shuffled order.
  [[nodiscard]] std::span<const Link> links(Entity entity) const {
    return std::span(links_).subspan(first_link_[entity], first_link_[entity + 1] - first_link_[entity]);
  }

  /// Without its only fact an entity would not be there to ask about, or to give as an answer.
  [[nodiscard]] bool can_hide(const Fact& fact) const {
    const std::size_t own = fact.ends[Subject] == fact.ends[Object] ? 2 : 1;
    return fact.strength > 0 && links(fact.ends[Subject]).size() > own &&
           links(fact.ends[Object]).size() > own;
  }

 private:
  const Facts& facts_;
  FactGraph graph_;
  std::vector<Link> links_;
  std::vector<std::size_t> first_link_;
};

}  // namespace credence::theory
