// Knuth's generalisation of Dijkstra's algorithm ranks the members. A derivation that a small change could
// turn against the ranking fades as it nears that point.
#include "valuation/loop_order.hpp"

#include <algorithm>
#include <limits>
#include <queue>
#include <tuple>

#include "credence/rules/feasibility.hpp"
#include "credence/rules/rulebook.hpp"
#include "credence/rules/tuning.hpp"

namespace credence {
namespace {

class LoopCutter {
 public:
  LoopCutter(DerivationGraph& graph, const AtomSpace& space, std::span<const NodeId> ids,
             const ValuationSettings& settings, const LoopPlaces& places)
      : graph_(graph), space_(space), places_(places), settings_(settings) {
    members_.reserve(ids.size());
    for (const NodeId id : ids) {
      places_[index_of(id)] = static_cast<std::uint32_t>(members_.size());
      members_.push_back({.id = id, .best = graph[id].evidence});
    }
  }

  LoopOrder run() && {
    for (Member& member : members_) await_premises(member);
    for (Member& member : members_) {
      if (member.best.known()) enqueue(member);
    }
    for (Wait& wait : waits_) {
      if (wait.missing == 0) offer(wait);
    }
    while (!queue_.empty()) {
      Member& member = *std::get<Member*>(queue_.top());
      queue_.pop();
      if (member.rank == unranked) settle(member);
    }
    for (const Wait& wait : waits_) fade(wait);
    for (Member& member : members_) cut(member);
    for (const LoopOrder::Follower& follower : order_.followers)
      graph_[follower.id].value = graph_[follower.id].evidence;
    return std::move(order_);
  }

 private:
  static constexpr std::uint32_t unranked = std::numeric_limits<std::uint32_t>::max();

  static constexpr std::uint32_t no_feed = unranked;

  struct Member {
    NodeId id;
    TruthValue best;            ///< its evidence, or a better argument from inside the loop
    bool is_overtaken = false;  ///< `best` is such an argument
    double challenge = 0;       ///< the count of its best argument that needs a follower, over its evidence's
    std::uint32_t rank = unranked;
    std::uint32_t last_feed = no_feed;
  };

  /// One entry in a member's list of the derivations that wait for it.
  struct Feed {
    std::uint32_t wait;
    std::uint32_t earlier;
  };

  /// A derivation that waits for its premises to be ranked.
  struct Wait {
    Derivation* derivation;
    Member* conclusion;
    std::uint32_t missing;
    bool needs_follower = false;
    double count = 0;  ///< of the derivation, once it is offered
  };

  Member* find(NodeId id) {
    const std::uint32_t place = places_[index_of(id)];
    return place < members_.size() && members_[place].id == id ? &members_[place] : nullptr;
  }

  static bool is_anchor(const Member& member) { return member.rank != unranked && !member.is_overtaken; }

  template <class Visit>
  void for_each_needed(const Derivation& derivation, const Visit& visit) {
    const Rule& rule = graph_.rules()[derivation.rule];
    for (std::size_t place = 0; place < derivation.input_count; ++place) {
      const Input input = derivation.inputs()[place];
      if (input.is_node() && rule.role_of(place) != Premise::Role::OptionalRate) visit(input.node());
    }
  }

  void await_premises(Member& member) {
    poll_at(index_of(member.id), settings_.poll);
    for (Derivation& derivation : graph_.derivations(graph_[member.id])) {
      if (derivation.status != Status::Merged) continue;
      Wait wait{&derivation, &member, 0};
      for_each_needed(derivation, [&](NodeId id) {
        if (Member* premise = find(id)) {
          feeds_.push_back({static_cast<std::uint32_t>(waits_.size()), premise->last_feed});
          premise->last_feed = static_cast<std::uint32_t>(feeds_.size() - 1);
          ++wait.missing;
        } else if (!graph_[id].value.known()) {
          ++wait.missing;
        }
      });
      waits_.push_back(wait);
    }
  }

  void enqueue(Member& member) {
    const Node& node = graph_[member.id];
    queue_.emplace(member.best.count, -node.depth, space_.hash(node.atom), &member);
  }

  void offer(Wait& wait) {
    Member& member = *wait.conclusion;
    const Node& node = graph_[member.id];
    // Whatever rests only on anchors, an anchor can take as well.
    if (member.rank != unranked || (node.evidence.known() && !wait.needs_follower)) return;
    const auto if_known = [&](NodeId rate) { return graph_[rate].value.known() ? rate : NodeId::none; };
    const Frame frame{if_known(node.subject), if_known(node.base)};
    TruthValue value = appraise(graph_, *wait.derivation, frame).value();
    value.count = faded(value.count, wait.derivation->weight);
    wait.count = value.count;
    if (node.evidence.known())
      member.challenge = std::max(member.challenge, value.count / node.evidence.count);
    if (std::pair(value.count, value.strength) <= std::pair(member.best.count, member.best.strength)) return;
    if (value.count <= merging::overtaking * node.evidence.count || value.count < settings_.min_count) return;
    member.best = value;
    member.is_overtaken = true;
    enqueue(member);
  }

  void settle(Member& member) {
    poll_at(index_of(member.id), settings_.poll);
    member.rank = static_cast<std::uint32_t>(order_.followers.size());
    if (member.is_overtaken) {
      order_.followers.push_back({member.id, firmness(member)});
    } else {
      order_.anchors.push_back(member.id);
    }
    graph_[member.id].value = member.best;
    for (std::uint32_t feed = member.last_feed; feed != no_feed; feed = feeds_[feed].earlier) {
      Wait& wait = waits_[feeds_[feed].wait];
      wait.needs_follower = wait.needs_follower || member.is_overtaken;
      if (--wait.missing == 0) offer(wait);
    }
  }

  /// How far an asserted member is from changing between anchor and follower, from 0 to 1.
  static double firmness(const Member& member) {
    if (member.challenge == 0) return 1;
    return member.is_overtaken ? merging::after_overtaking(member.challenge)
                               : merging::before_overtaking(member.challenge);
  }

  void fade(const Wait& wait) {
    const Member& member = *wait.conclusion;
    double share = member.is_overtaken && wait.needs_follower ? firmness(member) : 1;
    for_each_needed(*wait.derivation, [&](NodeId id) {
      const Member* premise = find(id);
      if (premise == nullptr) return;
      const double ahead = confidence_of(premise->best.count, 1);
      const double own = confidence_of(member.best.count, 1);
      if (premise->is_overtaken) {
        // It is whole where it is the member's best, and nothing where the two are about to change places.
        share = std::min(share, merging::belief(ahead - own, ahead - confidence_of(wait.count, 1)));
      } else if (!member.is_overtaken || member.best.count > merging::overtaking * premise->best.count) {
        share = std::min(share, firmness(*premise));
      }
    });
    wait.derivation->weight *= static_cast<float>(share);
  }

  void cut(const Member& member) {
    poll_at(index_of(member.id), settings_.poll);
    const auto is_ahead = [&](NodeId id) {
      const Member* premise = find(id);
      return premise == nullptr || is_anchor(*premise) || (!is_anchor(member) && premise->rank < member.rank);
    };
    Node& node = graph_[member.id];
    for (NodeId* rate : {&node.subject, &node.base}) {
      if (!is_ahead(*rate)) *rate = NodeId::none;
    }
    for (Derivation& derivation : graph_.derivations(node)) {
      if (derivation.status != Status::Merged) continue;
      const Rule& rule = graph_.rules()[derivation.rule];
      for (std::size_t place = 0; place < derivation.input_count; ++place) {
        Input& input = derivation.first_input[place];
        if (!input.is_node() || is_ahead(input.node())) continue;
        if (rule.role_of(place) == Premise::Role::OptionalRate) {
          input = Input::of(NodeId::none);
        } else {
          derivation.status = Status::Circular;
        }
      }
      if (member.rank == unranked && derivation.status == Status::Merged)
        derivation.status = Status::Unsupported;
    }
  }

  DerivationGraph& graph_;
  const AtomSpace& space_;
  const LoopPlaces& places_;
  const ValuationSettings& settings_;
  std::vector<Member> members_;
  std::vector<Feed> feeds_;
  std::vector<Wait> waits_;
  std::priority_queue<std::tuple<double, int, std::uint64_t, Member*>> queue_;
  LoopOrder order_;
};

}  // namespace

LoopOrder cut_loop(DerivationGraph& graph, const AtomSpace& space, std::span<const NodeId> members,
                   const ValuationSettings& settings, const LoopPlaces& places) {
  return LoopCutter(graph, space, members, settings, places).run();
}

}  // namespace credence
