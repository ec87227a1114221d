// A node's level is the length of the longest path below it. Most nodes come after their premises, and get it
// in one pass; the rest wait for their strong components.
#include "valuation/strata.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <limits>

#include "credence/atomspace/parallel.hpp"
#include "credence/rules/ground/components.hpp"

namespace credence {
namespace {

using Level = std::uint32_t;
constexpr Level unplaced = std::numeric_limits<Level>::max();

template <class Visit>
void for_each_dependency(const DerivationGraph& graph, NodeId id, const Visit& visit) {
  const Node& node = graph[id];
  bool has_any = false;
  for (const Derivation& derivation : graph.derivations(node)) {
    if (derivation.status != Status::Merged) continue;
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
    // The waves are short, so that the premises of most nodes lie in an earlier one.
    constexpr std::size_t wave = 32768;
    constexpr std::size_t grain = 2048;
    for (std::size_t first = 1; first < levels_.size(); first += wave) {
      parallel_each(std::min(wave, levels_.size() - first), grain,
                    [&](std::size_t item) { place(static_cast<NodeId>(first + item)); });
    }
    std::vector<NodeId> waiting;
    for (std::size_t id = 1; id < levels_.size(); ++id) {
      if (!list(static_cast<NodeId>(id))) waiting.push_back(static_cast<NodeId>(id));
    }
    for (std::size_t before = 2 * waiting.size(); !waiting.empty() && 2 * waiting.size() <= before;) {
      before = waiting.size();
      std::erase_if(waiting, [&](NodeId node) { return place_and_list(node); });
    }
    if (!waiting.empty()) place_by_components(waiting);
    return std::move(strata_);
  }

 private:
  Stratum& stratum(Level level) {
    if (strata_.size() < level) strata_.resize(level);
    return strata_[level - 1];
  }

  /// Gives the node its level, if its premises have theirs. Threads may place different nodes at once.
  void place(NodeId node) {
    poll_at(index_of(node), poll_);
    Level level = graph_[node].is_mixed ? 1 : 0;
    for_each_dependency(graph_, node, [&](NodeId premise) {
      const Level below = std::atomic_ref(levels_[index_of(premise)]).load(std::memory_order_relaxed);
      level = std::max(level, below == unplaced ? unplaced : below + 1);
    });
    std::atomic_ref(levels_[index_of(node)]).store(level, std::memory_order_relaxed);
  }

  /// Adds the node to its stratum. Returns false if it has no level yet.
  bool list(NodeId node) {
    const Level level = levels_[index_of(node)];
    if (level != unplaced && level > 0) stratum(level).nodes.push_back(node);
    return level != unplaced;
  }

  bool place_and_list(NodeId node) {
    place(node);
    return list(node);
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
    std::vector<std::uint32_t> vertex_of(levels_.size());
    for (std::uint32_t vertex = 0; vertex < waiting.size(); ++vertex)
      vertex_of[index_of(waiting[vertex])] = vertex;
    const Components components(Lists::each_of(waiting.size(), [&](std::size_t vertex, const auto& add) {
      poll_at(vertex, poll_);
      for_each_dependency(graph_, waiting[vertex], [&](NodeId premise) {
        if (levels_[index_of(premise)] == unplaced) add(vertex_of[index_of(premise)]);
      });
    }));
    for (std::size_t component = 0; component < components.size(); ++component) {
      const std::span<const std::uint32_t> vertices = components.members(component);
      if (!components.is_loop(component)) {
        place_and_list(waiting[vertices.front()]);
        continue;
      }
      std::vector<NodeId> members;
      for (const std::uint32_t vertex : vertices) members.push_back(waiting[vertex]);
      place_loop(std::move(members));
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
