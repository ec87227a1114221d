#include "credence/theory/fact_graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>
#include <utility>

#include "credence/atomspace/parallel.hpp"
#include "credence/theory/likeness.hpp"
#include "graph/group_by_entity.hpp"
#include "tuning.hpp"

namespace credence::theory {
namespace {

constexpr std::size_t unnamed_steps = no_step - likeness_step;

}  // namespace

template <class Each>
void FactGraph::Table::fill(std::size_t entities, const Each& each) {
  const std::vector<std::size_t> starts = group_by_entity(entities, edges, each);
  std::size_t sources = 0;
  for (Entity entity = 0; entity < entities; ++entity) sources += starts[entity] < starts[entity + 1] ? 1 : 0;
  make_room(sources);
  for (Entity entity = 0; entity < entities; ++entity) {
    for (std::size_t place = starts[entity]; place < starts[entity + 1]; ++place) enrol(entity, place);
  }
}

void FactGraph::Table::fill(std::span<const Fact> facts, End from) {
  std::size_t sources = 0;
  for (std::size_t place = 0; place < facts.size(); ++place)
    sources += place == 0 || facts[place].ends[from] != facts[place - 1].ends[from] ? 1 : 0;
  make_room(sources);
  edges.reserve(facts.size());
  for (const Fact& fact : facts) {
    edges.push_back({fact.ends[opposite(from)], fact.strength, 0, fact.atom});
    enrol(fact.ends[from], edges.size() - 1);
  }
}

void FactGraph::Table::make_room(std::size_t sources) {
  fans.resize(std::bit_ceil(2 * sources + 2));
  shift = static_cast<unsigned>(std::countl_zero(fans.size()) + 1);
}

void FactGraph::Table::enrol(Entity source, std::size_t edge) {
  Fan& own = fans[slot(source)];
  if (own.size++ == 0) own.first = static_cast<std::uint32_t>(edge);
  own.source = source;
  own.total += edges[edge].strength;
}

void FactGraph::Table::set_flows(const Table& back) {
  for (const Fan& own : fans) {
    for (Edge& edge : std::span(edges).subspan(own.first, own.size))
      edge.flow = edge.strength /
                  std::sqrt(static_cast<float>(own.size) * static_cast<float>(back.fan(edge.target).size));
  }
}

FactGraph::FactGraph(const Facts& facts, Likenesses likenesses)
    : entity_count_(facts.entities().size()),
      relations_(facts.relations().begin(), facts.relations().end()),
      numbers_(facts.numbers().begin(), facts.numbers().end()),
      tables_(2 * facts.relations().size() + unnamed_steps) {
  parallel_each(facts.relations().size(), 1, [&](std::size_t relation) {
    Table& forth = tables_[step_of(relation, Subject)];
    Table& back = tables_[step_of(relation, Object)];
    forth.fill(facts.of(relation), Subject);
    std::vector<Fact> by_object(facts.of(relation).begin(), facts.of(relation).end());
    std::ranges::sort(by_object, {}, [](const Fact& fact) {
      return std::uint64_t{fact.ends[Object]} << 32U | fact.ends[Subject];
    });
    back.fill(by_object, Object);
    forth.set_flows(back);
    back.set_flows(forth);
  });
  const auto fill_from = [&](Table& own, std::initializer_list<End> starts) {
    own.fill(entity_count_, [&](const auto& visit) {
      for (std::size_t relation = 0; relation < facts.relations().size(); ++relation) {
        for (const auto& [ends, strength, atom] : facts.of(relation)) {
          for (const End start : starts) visit(ends[start], Edge{ends[opposite(start)], strength, 0, atom});
        }
      }
    });
  };
  const std::span<Table> unnamed = std::span(tables_).last(3);
  fill_from(unnamed[Subject], {Subject});
  fill_from(unnamed[Object], {Object});
  fill_from(unnamed.back(), {Subject, Object});
  unnamed[Subject].set_flows(unnamed[Object]);
  unnamed[Object].set_flows(unnamed[Subject]);
  unnamed.back().set_flows(unnamed.back());
  if (likenesses == Likenesses::With) list_traits();
  link_likenesses();
}

void FactGraph::list_traits() {
  // The holders of a trait are the fan that leads back from its target.
  std::vector<std::tuple<std::uint32_t, Step, Entity>> shared;
  for (Step step = 0; step < tables_.size() - unnamed_steps; ++step) {
    for (const Fan& holders : fans(inverse(step))) {
      if (holders.size > 1 && holders.size <= tuning::most_holders)
        shared.emplace_back(holders.size, step, holders.source);
    }
  }
  parallel_sort(shared, std::greater());
  first_trait_ = group_by_entity(entity_count_, traits_, [&](const auto& visit) {
    for (const auto& [size, step, target] : shared) {
      for (const Edge& edge : edges(target, inverse(step))) {
        if (edge.strength > 0) visit(edge.target, Trait{step, {target, edge.strength, edge.flow, edge.atom}});
      }
    }
  });
  for (Entity entity = 0; entity < entity_count_; ++entity) totals_.push_back(fan(entity, any_step).total);
}

void FactGraph::link_likenesses() {
  std::vector<std::vector<Edge>> nearest(totals_.size());  // none, unless the traits were listed
  std::vector<LikenessFinder> finders(worker_count());
  const GraphView view(*this);
  parallel_each(nearest.size(), 256, [&](std::size_t entity) {
    const std::span<const Edge> found = finders[worker_index()].nearest(view, static_cast<Entity>(entity));
    nearest[entity].assign(found.begin(), found.end());
  });
  parallel_each(2, 1, [&](std::size_t is_inverse) {
    Table& own = tables_[tables_.size() - unnamed_steps + is_inverse];
    own.fill(nearest.size(), [&](const auto& visit) {
      for (Entity entity = 0; entity < nearest.size(); ++entity) {
        for (Edge edge : nearest[entity]) {
          const Entity source = is_inverse != 0 ? std::exchange(edge.target, entity) : entity;
          visit(source, edge);
        }
      }
    });
  });
}

std::optional<Step> FactGraph::step_along(Relation relation, End from) const {
  const auto found = std::ranges::find(relations_, relation);
  return found != relations_.end() ? std::optional(step_of(found - relations_.begin(), from)) : std::nullopt;
}

const Edge* FactGraph::find(Entity source, Step step, Entity target) const {
  const std::span<const Edge> all = edges(source, step);
  const auto found = std::ranges::lower_bound(all, target, {}, &Edge::target);
  return found != all.end() && found->target == target ? &*found : nullptr;
}

}  // namespace credence::theory
