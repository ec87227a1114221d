#include "strata.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>

namespace credence {
namespace {

using Level = std::uint32_t;
constexpr Level unplaced = std::numeric_limits<Level>::max();

template <class Visit>
void for_each_dependency(const DerivationGraph& graph, NodeId id, const Visit& visit) {
  const Node& node = graph[id];
  bool has_any = false;
  for (const Derivation& derivation : graph.derivations(node)) {
    if (derivation.fate != Fate::Merged) continue;
    has_any = true;
    for_each_premise(derivation, visit);
  }
  if (!has_any) return;
  visit(node.subject);
  visit(node.base);
}

class Stratifier {
 public:
  Stratifier(const DerivationGraph& graph, const std::function<void()>& poll)
      : graph_(graph), poll_(poll), levels_(graph.node_limit(), unplaced) {
    levels_[0] = 0;
  }

  std::vector<Stratum> run() && {
    // Chainers mostly meet premises before conclusions, so a pass in that order places nearly every node.
    std::vector<NodeId> waiting;
    for (std::size_t id = 1; id < levels_.size(); ++id) {
      if (!place(static_cast<NodeId>(id))) waiting.push_back(static_cast<NodeId>(id));
    }
    for (std::size_t before = 2 * waiting.size(); !waiting.empty() && 2 * waiting.size() <= before;) {
      before = waiting.size();
      std::erase_if(waiting, [&](NodeId node) { return place(node); });
    }
    if (!waiting.empty()) place_by_components(waiting);
    return std::move(strata_);
  }

 private:
  Stratum& stratum(Level level) {
    if (strata_.size() < level) strata_.resize(level);
    return strata_[level - 1];
  }

  bool place(NodeId node) {
    poll_at(index_of(node), poll_);
    Level level = graph_[node].is_mixed ? 1 : 0;
    for_each_dependency(graph_, node, [&](NodeId premise) {
      const Level below = levels_[index_of(premise)];
      level = std::max(level, below == unplaced ? unplaced : below + 1);
    });
    if (level == unplaced) return false;
    levels_[index_of(node)] = level;
    if (level > 0) stratum(level).nodes.push_back(node);
    return true;
  }

  void place_loop(std::vector<NodeId> members) {
    Level level = 1;
    for (const NodeId member : members) {
      poll_at(index_of(member), poll_);
      for_each_dependency(graph_, member, [&](NodeId premise) {
        if (levels_[index_of(premise)] != unplaced) level = std::max(level, levels_[index_of(premise)] + 1);
      });
    }
    for (const NodeId member : members) levels_[index_of(member)] = level;
    stratum(level).loops.push_back(std::move(members));
  }

  void place_by_components(const std::vector<NodeId>& waiting) {
    using Vertex = std::uint32_t;
    std::vector<Vertex> vertex_of(levels_.size());
    for (std::size_t vertex = 0; vertex < waiting.size(); ++vertex) {
      vertex_of[index_of(waiting[vertex])] = static_cast<Vertex>(vertex);
    }
    std::vector<std::pair<Vertex, Vertex>> edges;
    for (const NodeId node : waiting) {
      poll_at(index_of(node), poll_);
      for_each_dependency(graph_, node, [&](NodeId premise) {
        if (levels_[index_of(premise)] != unplaced) return;
        edges.emplace_back(vertex_of[index_of(node)], vertex_of[index_of(premise)]);
      });
    }
    const boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                             boost::no_property, Vertex, std::size_t>
        rests_on(boost::edges_are_sorted, edges.begin(), edges.end(), static_cast<Vertex>(waiting.size()));

    // Tarjan's algorithm numbers a component after all that it reaches.
    std::vector<Vertex> component(waiting.size());
    const Vertex count = boost::strong_components(
        rests_on, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, rests_on)));
    std::vector<std::vector<NodeId>> components(count);
    for (std::size_t vertex = 0; vertex < waiting.size(); ++vertex) {
      components[component[vertex]].push_back(waiting[vertex]);
    }
    for (std::vector<NodeId>& members : components) {
      if (members.size() > 1 || !place(members.front())) place_loop(std::move(members));
    }
  }

  const DerivationGraph& graph_;
  const std::function<void()>& poll_;
  std::vector<Level> levels_;  ///< 0 for a node that rests on nothing
  std::vector<Stratum> strata_;
};

}  // namespace

std::vector<Stratum> stratify(const DerivationGraph& graph, const std::function<void()>& poll) {
  return Stratifier(graph, poll).run();
}

}  // namespace credence
