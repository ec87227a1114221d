// Evaluates the bodies of clauses from one entity, for all other entities at once.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "credence/theory/graph_view.hpp"
#include "credence/theory/likeness.hpp"
#include "credence/theory/theory.hpp"

namespace credence::theory {

struct Reach {
  Entity entity;
  Measure measure;
};

/// How far the entity passes a test that is not empty.
[[nodiscard]] Measure measure_of(const GraphView& view, const Test& test, Entity entity);
[[nodiscard]] Measure measure_of(const GraphView& view, const Condition& condition, Entity entity);

/// Replaces `members` by the entities that meet a condition which is not empty.
void list_members(const GraphView& view, const Condition& condition, std::vector<Reach>& members);

/// For one thread. A path costs at most one visit of each of its relations' facts, however many ways there
/// are, and the steps that it shares with the path before it are not walked again.
class Walker {
 public:
  /// `source` stands at the end `from` of the facts in question.
  void start(GraphView view, Entity source, End from);

  /// The targets for which a body holds that does not ignore them. Valid until the next call.
  [[nodiscard]] std::span<const Reach> reach(const Body& body);
  [[nodiscard]] Measure measure(const Body& body, Entity target);
  /// The facts of the strongest way in which the body holds for the target, from subject to object.
  [[nodiscard]] std::vector<Edge> trace(const Body& body, Entity target);

  /// Grows with the time that it has spent, but is the same on every run.
  [[nodiscard]] std::uint64_t work() const { return work_; }
  /// The same, for finding anew what the ends of hidden facts are like.
  [[nodiscard]] std::uint64_t work_of_hiding() const { return finder_.work(); }

 private:
  struct alignas(16) Sum {
    Measure measure;
    float arrivals = 0;
  };

  /// Where a path has led after so many steps.
  struct Level {
    std::vector<Reach> reached;
    std::vector<Sum> sums;  ///< by entity

    void clear(std::size_t entities);
  };

  const Level& follow(const Path& path);
  void advance(const Level& from, Step step, Level& to);
  /// The steps of likeness that leave an entity, as they are in the view.
  std::span<const Edge> nearest_to(Entity entity);
  /// The facts of the last step of the strongest way to `target` at that level, which then becomes the entity
  /// before it.
  void trace_step(std::size_t level, Entity& target, std::vector<Edge>& facts);

  GraphView view_;
  Entity source_ = no_entity;
  End from_ = Subject;
  Path walked_;
  std::array<Level, longest_path + 1> levels_;
  std::vector<Entity> arrivals_;
  std::vector<Reach> filtered_;
  LikenessFinder finder_;
  std::map<Entity, std::vector<Edge>> found_anew_;
  std::uint64_t work_ = 0;
};

}  // namespace credence::theory
