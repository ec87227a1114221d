// The strong components of one graph, whose vertices are the database's events and then PLN's nodes.
#include "worlds/seam_loops.hpp"

#include <algorithm>

#include "credence/rules/ground/components.hpp"

namespace credence::assembly {

Loops find_seam_loops(const grounding::Database& database, const DerivationGraph& graph,
                      const UserRules& rules) {
  using grounding::Word;
  if (graph.added_total() == 0) return {};
  const AtomSpace& space = database.values().space();
  const auto vertex_of = [&](NodeId node) {
    return static_cast<std::uint32_t>(database.event_limit() + index_of(node));
  };
  const auto is_by_rule = [](const grounding::Record& record) {
    return record.schema().origin == grounding::Schema::Origin::Rule;
  };

  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
  database.for_each_record([&](Word event, std::uint32_t position) {
    const grounding::Record record = database.record(position);
    const NodeId node = record.schema().origin == grounding::Schema::Origin::Estimate
                            ? graph.find(grounding::stated_atom(record.premises()[0]))
                            : NodeId::none;
    if (node != NodeId::none && graph[node].derivation_count > 0)
      edges.emplace_back(index_of(event), vertex_of(node));
  });
  if (edges.empty()) return {};

  AtomSpace::Inserter inserter(database.values().space(), Tier::Derived);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> steps_of_rules;
  database.for_each_record([&](Word event, std::uint32_t position) {
    const grounding::Record record = database.record(position);
    if (!is_by_rule(record)) return;
    for (const Word premise : record.premises()) {
      if (!grounding::is_stated(premise)) steps_of_rules.emplace_back(index_of(event), index_of(premise));
    }
    const auto [derived, row] = database.place_of(event);
    const NodeId node = derived != nullptr && derived->holds_atoms()
                            ? graph.find(rules.as_stated(database.atom_of(inserter, *derived, row)))
                            : NodeId::none;
    if (node != NodeId::none) edges.emplace_back(vertex_of(node), index_of(event));
  });
  const Components components(Lists(database.event_limit() + graph.node_limit(), [&](const auto& add) {
    for (const auto* list : {&edges, &steps_of_rules}) {
      for (const auto& [reader, read] : *list) add(reader, read);
    }
    for (std::uint32_t id = 1; id < graph.node_limit(); ++id) {
      for (const Derivation& derivation : graph.derivations(graph[NodeId{id}]))
        for_each_premise(derivation, [&](NodeId premise) { add(vertex_of(NodeId{id}), vertex_of(premise)); });
    }
  }));

  Loops loops;
  std::vector<bool> is_done(components.size());
  for (const auto& [reader, read] : steps_of_rules) {
    const std::uint32_t component = components.of(reader);
    if (component != components.of(read) || is_done[component]) continue;
    is_done[component] = true;
    const std::span<const std::uint32_t> members = components.members(component);
    const std::span<const std::uint32_t> nodes(std::ranges::lower_bound(members, database.event_limit()),
                                               members.end());
    const std::span<const std::uint32_t> events = members.first(members.size() - nodes.size());
    if (nodes.empty()) continue;
    const auto atom_at = [&](std::uint32_t vertex) {
      return graph[static_cast<NodeId>(vertex - database.event_limit())].atom;
    };
    const std::uint64_t name = space.hash(atom_at(
        std::ranges::min(nodes, {}, [&](std::uint32_t vertex) { return space.hash(atom_at(vertex)); })));
    for (const std::uint32_t vertex : nodes) loops.of_atoms[atom_at(vertex)] = name;
    for (std::size_t place = 0; place < events.size(); ++place)
      loops.next_event[Word{events[place]}] = Word{events[(place + 1) % events.size()]};
  }
  return loops;
}

}  // namespace credence::assembly
