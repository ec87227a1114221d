#include "credence/rules/theory/fact_graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "credence/atomspace/parallel.hpp"

namespace credence::theory {
namespace {

/// Each fact and its reverse, in the order of their subjects: a counting sort.
std::vector<Fact> both_ways(std::span<const std::vector<Fact>> relations, std::size_t entities) {
  std::vector<std::size_t> ends(entities + 1);
  for (const std::vector<Fact>& facts : relations) {
    for (const Fact& fact : facts) {
      for (const Entity entity : fact.ends) ++ends[entity];
    }
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Fact> all(ends.back());
  for (const std::vector<Fact>& facts : relations) {
    for (const auto& [pair, strength, atom] : facts) {
      for (const End end : {Subject, Object})
        all[--ends[pair[end]]] = {{pair[end], pair[opposite(end)]}, strength, atom};
    }
  }
  return all;
}

}  // namespace

void FactGraph::Table::fill(std::span<const Fact> facts, End from) {
  std::size_t sources = 0;
  for (std::size_t place = 0; place < facts.size(); ++place)
    sources += place == 0 || facts[place].ends[from] != facts[place - 1].ends[from] ? 1 : 0;
  fans.resize(std::bit_ceil(2 * sources + 2));
  shift = static_cast<unsigned>(std::countl_zero(fans.size()) + 1);
  edges.reserve(facts.size());
  for (const Fact& fact : facts) {
    Fan& own = fans[slot(fact.ends[from])];
    if (own.size++ == 0) own.first = static_cast<std::uint32_t>(edges.size());
    own.source = fact.ends[from];
    own.total += fact.strength;
    edges.push_back({fact.ends[opposite(from)], fact.strength, 0, fact.atom});
  }
}

void FactGraph::Table::set_flows(const Table& back) {
  for (const Fan& own : fans) {
    for (Edge& edge : std::span(edges).subspan(own.first, own.size))
      edge.flow = edge.strength /
                  std::sqrt(static_cast<float>(own.size) * static_cast<float>(back.fan(edge.target).size));
  }
}

FactGraph::FactGraph(const Facts& facts, const std::function<bool(std::size_t, const Fact&)>& keeps)
    : entity_count_(facts.entities().size()), tables_(2 * facts.relations().size() + 1) {
  std::vector<std::vector<Fact>> kept(facts.relations().size());
  parallel_each(kept.size(), 1, [&](std::size_t relation) {
    std::ranges::copy_if(facts.of(relation), std::back_inserter(kept[relation]),
                         [&](const Fact& fact) { return !keeps || keeps(relation, fact); });
    Table& forth = tables_[step_of(relation, Subject)];
    Table& back = tables_[step_of(relation, Object)];
    forth.fill(kept[relation], Subject);
    std::ranges::sort(kept[relation], {}, [](const Fact& fact) {
      return std::uint64_t{fact.ends[Object]} << 32U | fact.ends[Subject];
    });
    back.fill(kept[relation], Object);
    forth.set_flows(back);
    back.set_flows(forth);
  });
  tables_.back().fill(both_ways(kept, entity_count_), Subject);
  tables_.back().set_flows(tables_.back());
}

const Edge* FactGraph::find(Entity source, Step step, Entity target) const {
  const std::span<const Edge> all = edges(source, step);
  const auto found = std::ranges::lower_bound(all, target, {}, &Edge::target);
  return found != all.end() && found->target == target ? &*found : nullptr;
}

}  // namespace credence::theory
