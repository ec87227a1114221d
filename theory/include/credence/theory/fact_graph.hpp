// The facts laid out for walking: one compact table for each relation and direction.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "credence/theory/facts.hpp"

namespace credence::theory {

/// A relation, and the end from which it is crossed.
using Step = std::uint32_t;
inline constexpr Step no_step = std::numeric_limits<Step>::max();
/// Crosses any fact, from either end.
inline constexpr Step any_step = no_step - 1;
/// Crosses any fact from its subject, as its inverse does from the object.
inline constexpr Step any_onward_step = no_step - 3;

/// Leads to the few entities that have most in common with this one.
inline constexpr Step likeness_step = no_step - 5;

/// Whether it crosses the facts of one relation.
[[nodiscard]] constexpr bool is_named(Step step) { return step < likeness_step; }
/// In either direction.
[[nodiscard]] constexpr bool is_likeness(Step step) { return step / 2 == likeness_step / 2; }

[[nodiscard]] constexpr Step step_of(std::size_t relation, End from) {
  return static_cast<Step>(2 * relation + from);
}
[[nodiscard]] constexpr std::size_t relation_of(Step step) { return step / 2; }
[[nodiscard]] constexpr End start_of(Step step) { return static_cast<End>(step % 2); }
[[nodiscard]] constexpr Step inverse(Step step) { return step == any_step ? step : step ^ 1U; }

struct Edge {
  Entity target;
  float strength;
  float flow;   ///< the strength over the root of both ends' degrees, so that a hub passes on little
  AtomId atom;  ///< none for a likeness
};

/// Any threads may read it.
class FactGraph {
 public:
  /// The edges that leave one entity by one step.
  struct Fan {
    Entity source = no_entity;
    std::uint32_t first = 0;
    std::uint32_t size = 0;
    float total = 0;  ///< of their strengths
  };

  /// A fact of an entity by which another is like it.
  struct Trait {
    Step step;
    Edge edge;
  };

  /// Finding the likenesses takes longer than all the rest. Without them `likeness_step` leads nowhere.
  enum class Likenesses : bool { Without, With };

  FactGraph(const Facts& facts, Likenesses likenesses);

  [[nodiscard]] std::size_t entity_count() const { return entity_count_; }
  /// Empty where no fact has that relation.
  [[nodiscard]] std::optional<Step> step_along(Relation relation, End from) const;
  /// NaN unless its name spells a number.
  [[nodiscard]] double number(Entity entity) const { return numbers_[entity]; }

  [[nodiscard]] const Fan& fan(Entity source, Step step) const { return table(step).fan(source); }
  /// A hash table: some are empty.
  [[nodiscard]] std::span<const Fan> fans(Step step) const { return table(step).fans; }
  /// By rising target, if the step is named.
  [[nodiscard]] std::span<const Edge> edges(Entity source, Step step) const {
    const Table& own = table(step);
    const Fan& found = own.fan(source);
    return {own.edges.data() + found.first, found.size};
  }
  /// Those to one target, or all if that is `no_entity`. The step is named.
  [[nodiscard]] std::span<const Edge> edges(Entity source, Step step, Entity target) const {
    if (target == no_entity) return edges(source, step);
    const Edge* edge = find(source, step, target);
    return {edge, edge != nullptr ? 1U : 0U};
  }
  /// Null where there is none. The step is named.
  [[nodiscard]] const Edge* find(Entity source, Step step, Entity target) const;

  /// The rarest first. Only with the likenesses.
  [[nodiscard]] std::span<const Trait> traits(Entity entity) const {
    return std::span(traits_).subspan(first_trait_[entity], first_trait_[entity + 1] - first_trait_[entity]);
  }
  /// Of the strengths of all its facts. Only with the likenesses.
  [[nodiscard]] float total(Entity entity) const { return totals_[entity]; }

 private:
  struct Table {
    std::vector<Edge> edges;
    std::vector<Fan> fans;
    unsigned shift = 0;

    /// `facts` are in the order of their end `from`.
    void fill(std::span<const Fact> facts, End from);
    /// `each(visit)` calls `visit(source, edge)` for every edge, in any order.
    template <class Each>
    void fill(std::size_t entities, const Each& each);
    void make_room(std::size_t sources);
    /// Adds the edge to the fan of its source. Those of one source come one after another.
    void enrol(Entity source, std::size_t edge);
    /// `back` holds the same edges, the other way round.
    void set_flows(const Table& back);
    [[nodiscard]] std::size_t slot(Entity source) const {
      std::size_t place = (source * 0x9e3779b97f4a7c15U) >> shift;
      while (fans[place].source != source && fans[place].source != no_entity)
        place = (place + 1) & (fans.size() - 1);
      return place;
    }
    [[nodiscard]] const Fan& fan(Entity source) const { return fans[slot(source)]; }
  };

  [[nodiscard]] const Table& table(Step step) const {
    return tables_[is_named(step) ? step : tables_.size() - (no_step - step)];
  }

  void list_traits();
  void link_likenesses();

  std::size_t entity_count_;
  std::vector<Relation> relations_;
  std::vector<double> numbers_;
  std::vector<Table> tables_;  ///< by step, with those that are not named at the end
  std::vector<Trait> traits_;
  std::vector<std::size_t> first_trait_;  ///< by entity
  std::vector<float> totals_;
};

}  // namespace credence::theory
