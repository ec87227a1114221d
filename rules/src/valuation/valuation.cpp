#include "credence/rules/valuation.hpp"

#include <algorithm>
#include <limits>
#include <memory>

#include "credence/atomspace/parallel.hpp"
#include "credence/atomspace/prefetch.hpp"
#include "credence/rules/feasibility.hpp"
#include "credence/rules/joint_share.hpp"
#include "credence/rules/rulebook.hpp"
#include "valuation/loop_order.hpp"
#include "valuation/own_evidence.hpp"
#include "valuation/screening.hpp"
#include "valuation/selection.hpp"
#include "valuation/strata.hpp"
#include "valuation/strict_rules.hpp"
#include "valuation/trails.hpp"

namespace credence {
namespace {

constexpr std::size_t nodes_per_task = 1024;

class Valuation {
 public:
  Valuation(DerivationGraph& graph, const AtomSpace& space, const ValuationSettings& settings)
      : graph_(graph),
        space_(space),
        settings_(settings),
        trails_(graph, space),
        loop_places_(graph.node_limit()),
        selections_(worker_count()) {}

  void run() {
    const Admissions admissions = admit_premises();
    for_each_node([&](NodeId id) { reset(id, admissions); });
    pool_evidence();
    for (const Stratum& stratum : stratify(graph_, settings_.poll)) {
      parallel_ranges(stratum.nodes.size(), nodes_per_task, [&](std::size_t begin, std::size_t end) {
        // Looking ahead reads derivations, so it stops short of those that another worker is reordering.
        for (auto rest = std::span(stratum.nodes).subspan(begin, end - begin); !rest.empty();
             rest = rest.subspan(1)) {
          prefetch_ahead(rest);
          value(rest.front());
        }
      });
      parallel_each(stratum.loops.size(), 1, [&](std::size_t item) { value_loop(stratum.loops[item]); });
    }
  }

 private:
  template <class Visit>
  void for_each_node(const Visit& visit) {
    parallel_each(graph_.node_limit() - 1, nodes_per_task, [&](std::size_t item) {
      poll_at(item, settings_.poll);
      visit(static_cast<NodeId>(item + 1));
    });
  }

  /// Fetches a node to come, then its first derivation, that one's inputs, and its premises.
  void prefetch_ahead(std::span<const NodeId> nodes) const {
    constexpr std::size_t turns = 3;
    if (nodes.size() <= 4 * turns) return;
    const auto derivation = [&](std::size_t ahead) {
      return graph_.derivations(graph_[nodes[ahead]]).data();
    };
    prefetch_to_read(&graph_[nodes[4 * turns]]);
    prefetch_to_read(&graph_[nodes[4 * turns]].depth);
    trails_.prefetch(nodes[4 * turns]);
    prefetch_to_read(derivation(3 * turns));
    prefetch_to_read(derivation(2 * turns)->first_input);
    graph_.prefetch_premises(*derivation(turns));
    for_each_premise(*derivation(turns), [&](NodeId premise) { trails_.prefetch(premise); });
  }

  Admissions admit_premises() {
    std::vector<Admissions> found(worker_count());
    for_each_node([&](NodeId id) {
      const Node& node = graph_[id];
      const double admission = node.grade == Grade::Asserted ? admission_of(space_, node.atom) : 1;
      if (admission < 1) found[worker_index()].emplace(id, admission);
    });
    for (Admissions& some : std::span(found).subspan(1)) found.front().merge(some);
    return std::move(found.front());
  }

  void reset(NodeId id, const Admissions& admissions) {
    Node& node = graph_[id];
    node.value = node.evidence;
    node.merged_count = 0;
    node.merge = Merge::None;
    node.estimate_count = 0;
    node.revised = false;
    node.is_rescaled = false;
    node.low = 0;
    node.high = 1;
    screen_derivations(graph_, space_, id, admissions);
    trails_.start(id);
  }

  void pool_evidence() {
    std::vector<std::vector<std::pair<NodeId, TruthValue>>> pooled(worker_count());
    std::vector<std::vector<NodeId>> asserted(worker_count());
    for_each_node([&](NodeId id) {
      if (!graph_[id].evidence.known()) return;
      asserted[worker_index()].push_back(id);
      const TruthValue value = pool_views(graph_, id);
      if (value != graph_[id].evidence) pooled[worker_index()].emplace_back(id, value);
    });
    for (const auto& some : pooled) {
      for (const auto& [id, value] : some) {
        graph_[id].evidence = graph_[id].value = value;
        graph_[id].revised = true;
      }
    }
    for (const auto& some : asserted) {
      parallel_each(some.size(), nodes_per_task, [&](std::size_t item) {
        Node& node = graph_[some[item]];
        set_bounds(node, node.evidence.count, {});
      });
    }
  }

  void set_bounds(Node& node, double count, Frame frame) const {
    const Type type = space_.type(node.atom);
    const std::span<const AtomId> terms = space_.children(node.atom);
    if ((!is_conditional(type) && !is_symmetric(type)) || terms.size() != 2) return;
    const auto rate = [&](AtomId term, NodeId derived) {
      if (space_.has_evidence(term)) return space_.evidence(term);
      return derived != NodeId::none ? graph_[derived].value : TruthValue{};
    };
    const TruthValue second = rate(terms[1], frame.base);
    const TruthValue first = second.known() ? rate(terms[0], frame.subject) : TruthValue{};
    if (!first.known()) return;
    const Interval range = pulled_range(type, count, first, second);
    node.low = static_cast<float>(range.low);
    node.high = static_cast<float>(range.high);
  }

  /// Selects the node's derivations and returns their estimate. It leaves the node's value as it is.
  double estimate(Node& node) {
    std::unique_ptr<Selection>& selection = selections_[worker_index()];
    if (!selection) selection = std::make_unique<Selection>(graph_, space_, settings_, trails_);
    const double merged = selection->select(node);
    if (node.merge == Merge::None) return 0;
    const bool is_exact = graph_.rules()[graph_.merged(node).front().rule].polarity == Polarity::Exact;
    if (!node.evidence.known() && !is_exact) set_bounds(node, node.estimate_count, frame_of(node));
    if (!node.evidence.known() && node.merged_count > 1) obey_strict_rules(graph_, node, merged);
    const double strength = std::clamp<double>(merged, node.low, node.high);
    node.estimate = static_cast<float>(strength);
    return strength;
  }

  double weigh(Node& node) {
    const double strength = estimate(node);
    if (node.merge != Merge::None && node.evidence.known()) confront_evidence(graph_, node);
    return strength;
  }

  /// Gives a weighed node its value, from its evidence, an estimate of that strength, and any joint model.
  void settle(Node& node, double strength) {
    node.value = node.evidence;
    if (node.merge != Merge::None) revise_by_estimate(node, strength);
    if (!node.is_mixed) return;
    const TruthValue mixed = JointShare::of(graph_, node).mixed_with(node.value);
    if (!node.value.known() && mixed.count < settings_.min_count) return;
    node.value = mixed;
    node.revised = true;
    if (node.merge != Merge::None) return;
    // The model knows the base rates better than their statements do.
    node.low = 0;
    node.high = 1;
  }

  void value(NodeId id, double extent_of_trail = 1) {
    poll_at(index_of(id), settings_.poll);
    Node& node = graph_[id];
    settle(node, weigh(node));
    trails_.extend(id, extent_of_trail);
  }

  /// What the estimate of an anchor follows as its premises move. Rivals are in it, whichever of them is
  /// merged.
  [[nodiscard]] double merge_all_heard(const Node& node) const {
    const std::span<const Derivation> heard = heard_derivations(graph_, node);
    const Merge kind = heard.size() == 1 ? node.merge : merge_for(space_, node);
    return std::clamp<double>(estimate_of(graph_, node, heard, kind), node.low, node.high);
  }

  void value_loop(std::span<const NodeId> members) {
    LoopOrder order = cut_loop(graph_, space_, members, settings_, loop_places_);
    // Every anchor is weighed before any is revised, so each lends the others only its evidence.
    for (const NodeId anchor : order.anchors) {
      poll_at(index_of(anchor), settings_.poll);
      weigh(graph_[anchor]);
    }
    std::vector<std::pair<Node*, Rescaling>> moving;
    for (const NodeId anchor : order.anchors) {
      if (Node& node = graph_[anchor]; node.merge != Merge::None)
        moving.emplace_back(&node,
                            node.is_rescaled || heard_derivations(graph_, node).size() > node.merged_count
                                ? Rescaling::between(merge_all_heard(node), node.estimate)
                                : Rescaling{});
    }
    for (const NodeId anchor : order.anchors) {
      if (graph_[anchor].merge == Merge::None) settle(graph_[anchor], 0);
    }
    double change = 1;
    for (int iteration = 0; iteration < merging::most_iterations && change > merging::settled_change;
         ++iteration) {
      change = 0;
      for (const auto& [node, rescaled] : moving) {
        poll_at(index_of(node->atom), settings_.poll);
        const double before = node->value.strength;
        const double estimate = rescaled(merge_all_heard(*node));
        if (rescaled.share != 1) {
          node->estimate = static_cast<float>(estimate);
          node->is_rescaled = true;
        }
        settle(*node, estimate);
        change = std::max(change, std::abs(node->value.strength - before));
      }
    }
    for (const auto [follower, firmness] : order.followers) value(follower, firmness);
    for (const NodeId member : members) {
      if (!graph_[member].value.known()) settle(graph_[member], 0);
    }
  }

  DerivationGraph& graph_;
  const AtomSpace& space_;
  const ValuationSettings& settings_;
  Trails trails_;
  LoopPlaces loop_places_;
  std::vector<std::unique_ptr<Selection>> selections_;
};

}  // namespace

void value_graph(DerivationGraph& graph, const AtomSpace& space, const ValuationSettings& settings) {
  Valuation(graph, space, settings).run();
}

void average_everything(DerivationGraph& graph) {
  parallel_each(graph.node_limit() - 1, nodes_per_task, [&](std::size_t item) {
    Node& node = graph[static_cast<NodeId>(item + 1)];
    if (!node.value.known()) return;
    const std::span<Derivation> derivations = graph.derivations(node);
    node.merged_count = 0;
    for (Derivation& derivation : derivations) {
      bool is_supported = node.merged_count < std::numeric_limits<std::uint16_t>::max();
      for_each_premise(derivation,
                       [&](NodeId premise) { is_supported = is_supported && graph[premise].value.known(); });
      derivation.status = is_supported ? Status::Merged : Status::Unsupported;
      derivation.weight = 1;
      if (is_supported) std::swap(derivation, derivations[node.merged_count++]);
    }
    if (node.merged_count == 0) return;
    node.merge = Merge::Average;
    node.is_rescaled = false;
    node.monotonicity = Monotonicity::None;
    node.revised = true;
    if (!(node.worth > 0)) node.worth = static_cast<float>(heuristic_worth);
  });
}

}  // namespace credence
