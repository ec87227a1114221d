// Finds paths between two entities by searching from both until the searches meet. Its work is bounded:
// around hubs it takes a sample of the links, and it goes past three steps only where the graph is sparse.
#pragma once

#include <vector>

#include "credence/theory/theory.hpp"
#include "sample/generator.hpp"
#include "sample/linked_facts.hpp"

namespace credence::theory {

class PathFinder {
 public:
  PathFinder(const LinkedFacts& base, std::size_t longest, Generator& generator)
      : base_(base), longest_(longest), generator_(generator), first_at_(base.graph().entity_count()) {}

  /// No path crosses the `hidden` fact.
  void start(Entity source, AtomId hidden);
  /// From the source to the target, shortest first, once for each way that was found.
  [[nodiscard]] const std::vector<Path>& paths_to(Entity target);

 private:
  static constexpr std::size_t deepest = longest_path / 2;

  struct Visit {
    Entity entity;
    std::uint32_t parent;
    Step step;
    std::uint32_t next_here = 0;  ///< one more than the place of another visit of the same entity
  };

  struct Tree {
    std::vector<Visit> visits;
    std::array<std::size_t, deepest + 2> level_starts;
    std::size_t whole_depth;  ///< down to which no link was left out
  };

  void grow(Tree& tree, Entity root);
  void join(std::size_t near_depth, std::size_t far_depth);

  const LinkedFacts& base_;
  std::size_t longest_;
  Generator& generator_;
  AtomId hidden_ = AtomId::none;
  Tree near_;
  Tree far_;
  std::vector<std::uint32_t> first_at_;  ///< by entity: one more than the place of a visit in `near_`
  std::vector<Path> paths_;
};

}  // namespace credence::theory
