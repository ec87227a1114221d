#include "credence/theory/likeness.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <utility>

#include "tuning.hpp"

namespace credence::theory {
namespace {

/// 1 for a trait that only two share.
float rarity(std::size_t holders, std::size_t entities) {
  const auto all = static_cast<float>(entities);
  return std::log1p(all / static_cast<float>(std::max<std::size_t>(holders, 2))) / std::log1p(all / 2);
}

float facts_of(const GraphView& view, Entity entity) {
  const GraphView::Dent* dent = view.dent(entity, any_step);
  return dent != nullptr ? dent->total : view.whole().total(entity);
}

/// So that a near twin outweighs several who are half alike.
float sharpened(float likeness) { return likeness * likeness * likeness * likeness; }

}  // namespace

std::size_t LikenessFinder::add_up_traits(const GraphView& view, Entity entity) {
  const FactGraph& graph = view.whole();
  sums_.resize(graph.entity_count());
  touched_.resize(tuning::most_holders + 1);
  Entity* next = touched_.data();
  std::size_t visits = 0;
  for (const auto& [step, own] : graph.traits(entity)) {
    if (view.hides(own)) continue;
    std::span<const Edge> holders = graph.edges(own.target, inverse(step));
    if (view.dent(own.target, inverse(step)) != nullptr) {
      nearest_.clear();
      std::ranges::remove_copy_if(holders, std::back_inserter(nearest_),
                                  [&](const Edge& edge) { return view.hides(edge); });
      holders = nearest_;
    }
    if (visits + holders.size() > tuning::most_holders) break;
    visits += holders.size();
    const float weight = own.strength * rarity(holders.size(), graph.entity_count());
    for (const Edge& holder : holders) {
      float& sum = sums_[holder.target];
      *next = holder.target;
      next += sum == 0 ? 1 : 0;
      sum += weight * holder.strength;
    }
  }
  work_ += visits;
  return next - touched_.data();
}

std::span<const Edge> LikenessFinder::nearest(const GraphView& view, Entity entity) {
  const std::size_t touched = add_up_traits(view, entity);
  work_ += touched;
  sums_[entity] = 0;
  nearest_.clear();
  float least = 0;  // of the squares, times the entity's own facts
  const auto cut = [&] {
    if (nearest_.size() <= tuning::most_alike) return;
    std::ranges::nth_element(nearest_, nearest_.begin() + tuning::most_alike, std::greater(),
                             &Edge::strength);
    least = nearest_[tuning::most_alike].strength;
    nearest_.resize(tuning::most_alike);
  };
  for (const Entity other : std::span(touched_).first(touched)) {
    const float sum = std::exchange(sums_[other], 0);
    // With all its facts: where others tie, the end of a hidden fact would stand out by having fewer.
    const float square = sum * sum / view.whole().total(other);
    if (square > least) nearest_.push_back({other, square, 0, AtomId::none});
    if (nearest_.size() > 4 * tuning::most_alike) cut();
  }
  cut();
  std::erase_if(nearest_, [&](const Edge& edge) { return edge.strength <= least * 1.0001F; });
  std::ranges::sort(nearest_, {}, &Edge::target);

  const float own = facts_of(view, entity);
  float flows = 1e-30F;
  for (Edge& edge : nearest_) {
    edge.strength = std::sqrt(edge.strength / own);
    flows += edge.flow = sharpened(edge.strength) - sharpened(std::sqrt(least / own));
  }
  for (Edge& edge : nearest_) edge.flow /= flows;
  return nearest_;
}

std::array<Edge, 2> main_shared_trait(const GraphView& view, Entity entity, Entity other) {
  const FactGraph& graph = view.whole();
  std::array<Edge, 2> facts{};
  float most = 0;
  std::size_t read = 0;
  for (const auto& [step, own] : graph.traits(entity)) {
    if (view.hides(own)) continue;
    if (++read > tuning::most_holders) break;
    const Edge* theirs = graph.find(other, step, own.target);
    if (theirs == nullptr || view.hides(*theirs)) continue;
    const float part = own.strength * theirs->strength *
                       rarity(graph.fan(own.target, inverse(step)).size, graph.entity_count());
    if (part > most) facts = {own, *theirs};
    most = std::max(most, part);
  }
  for (Edge& fact : facts) fact.strength = 1;
  return facts;
}

}  // namespace credence::theory
