#include "credence/rules/theory/fact_graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "credence/atomspace/parallel.hpp"

namespace credence::theory {
namespace {

/// Every fact as it is crossed from each of `starts`, in the order of where it is left: a counting sort.
std::vector<Fact> all_from(const Facts& facts, std::initializer_list<End> starts) {
  const auto each_crossing = [&](const auto& visit) {
    for (std::size_t relation = 0; relation < facts.relations().size(); ++relation) {
      for (const auto& [ends, strength, atom] : facts.of(relation)) {
        for (const End start : starts) visit(Fact{{ends[start], ends[opposite(start)]}, strength, atom});
      }
    }
  };
  std::vector<std::size_t> limits(facts.entities().size() + 1);
  each_crossing([&](const Fact& fact) { ++limits[fact.ends[Subject]]; });
  std::partial_sum(limits.begin(), limits.end(), limits.begin());
  std::vector<Fact> all(limits.back());
  each_crossing([&](const Fact& fact) { all[--limits[fact.ends[Subject]]] = fact; });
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

FactGraph::FactGraph(const Facts& facts)
    : entity_count_(facts.entities().size()), tables_(2 * facts.relations().size() + 3) {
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
  const std::span<Table> unnamed = std::span(tables_).last(3);
  unnamed[Subject].fill(all_from(facts, {Subject}), Subject);
  unnamed[Object].fill(all_from(facts, {Object}), Subject);
  unnamed.back().fill(all_from(facts, {Subject, Object}), Subject);
  unnamed[Subject].set_flows(unnamed[Object]);
  unnamed[Object].set_flows(unnamed[Subject]);
  unnamed.back().set_flows(unnamed.back());
}

const Edge* FactGraph::find(Entity source, Step step, Entity target) const {
  const std::span<const Edge> all = edges(source, step);
  const auto found = std::ranges::lower_bound(all, target, {}, &Edge::target);
  return found != all.end() && found->target == target ? &*found : nullptr;
}

}  // namespace credence::theory
