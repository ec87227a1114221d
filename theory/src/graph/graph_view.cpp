#include "credence/theory/graph_view.hpp"

#include <algorithm>
#include <cmath>

namespace credence::theory {

GraphView::GraphView(const FactGraph& graph, Entity source, Step step, std::span<const Edge> hidden)
    : graph_(&graph), relation_(relation_of(step)) {
  std::vector<Dent> losses;
  for (const Edge& edge : hidden) {
    atoms_.push_back(edge.atom);
    filter_ |= bit_of(source) | bit_of(edge.target);
    for (const Step way : {step, any_onward_step + start_of(step), any_step})
      losses.insert(losses.end(), {{source, way, edge.strength}, {edge.target, inverse(way), edge.strength}});
  }
  std::ranges::sort(atoms_);
  std::ranges::stable_sort(losses, {}, &Dent::key);
  for (auto loss = losses.begin(); loss != losses.end();) {
    const FactGraph::Fan& fan = graph.fan(loss->entity, loss->step);
    Dent& dent = dents_.emplace_back(Dent{loss->entity, loss->step, fan.total});
    std::uint32_t left = fan.size;
    for (; loss != losses.end() && loss->key() == dent.key(); ++loss, --left) dent.total -= loss->total;
    dent.total = left > 0 ? std::max(dent.total, 0.0F) : 0;
    if (left > 0) dent.flow_factor = std::sqrt(static_cast<float>(fan.size) / static_cast<float>(left));
  }
}

}  // namespace credence::theory
