#include "valuation/trails.hpp"

#include <algorithm>
#include <utility>

#include "credence/rules/rulebook.hpp"
#include "credence/rules/tuning.hpp"

namespace credence {

std::span<const Derivation> heard_derivations(const DerivationGraph& graph, const Node& node) {
  const std::span<const Derivation> all = graph.derivations(node);
  std::size_t count = node.merged_count;
  while (count > 0 && count < all.size() && all[count].status == Status::Tempering) ++count;
  return all.first(count);
}

Trails::Trails(const DerivationGraph& graph, const AtomSpace& space)
    : graph_(graph), space_(space), trails_(graph.node_limit()) {}

template <class Visit>
void Trails::for_each_fact(const Derivation& derivation, const Visit& visit) const {
  const Rule& rule = graph_.rules()[derivation.rule];
  for (std::size_t place = 0; place < derivation.input_count; ++place) {
    const Input input = derivation.inputs()[place];
    if (input.is_node() && rule.role_of(place) == Premise::Role::Fact) visit(input.node());
  }
}

std::uint64_t Trails::signature_of(const Derivation& derivation) const {
  std::uint64_t signature = 0;
  for_each_fact(derivation, [&](NodeId fact) { signature |= trails_[index_of(fact)].signature; });
  return signature;
}

void Trails::start(NodeId id) {
  const Node& node = graph_[id];
  const auto [strength, count] = node.evidence;
  const double sharable =
      merging::sharable(std::min(strength, 1 - strength)) * merging::sharable_count(count);
  if (!node.evidence.known() || sharable == 1) return;
  trails_[index_of(id)] = {.signature = std::uint64_t{1} << (space_.hash(node.atom) % 64),
                           .uncertainty = static_cast<float>(1 - sharable)};
}

void Trails::extend(NodeId id, double extent) {
  std::uint64_t signature = 0;
  for (const Derivation& derivation : heard_derivations(graph_, graph_[id]))
    signature |= signature_of(derivation);
  if (signature == 0) return;
  trails_[index_of(id)].signature |= signature;
  trails_[index_of(id)].extent = static_cast<float>(extent);
}

void Trails::Claims::clear() {
  signature_ = 0;
  claims_.clear();
  uses_.resize(1);
  marked_ = 0;
  too_long_ = false;
  ++claim_stamp_;
}

/// Visits the uncertain facts whose bits are `wanted`. A fact bears as much as the weakest step of its
/// strongest path, and is visited again if a stronger path turns up. Returns whether it came to the end.
template <class Visit>
bool Trails::Claims::walk(const Derivation& derivation, std::uint64_t wanted, const Visit& visit) {
  ++walk_stamp_;
  stack_.clear();
  const auto push_facts = [&](const Derivation& from, float bearing) {
    trails_.for_each_fact(from, [&](NodeId node) {
      if ((trails_.trails_[index_of(node)].signature & wanted) == 0) return;
      Mark& mark = marks_.reach(index_of(node));
      if (std::exchange(mark.walk_stamp, walk_stamp_) == walk_stamp_ && mark.bearing >= bearing) return;
      mark.bearing = bearing;
      stack_.push_back(node);
    });
  };
  push_facts(derivation, 1);
  for (std::size_t steps = 0; !stack_.empty(); ++steps) {
    if (steps == merging::longest_walk) return false;
    const NodeId id = stack_.back();
    stack_.pop_back();
    const Trail& trail = trails_.trails_[index_of(id)];
    Mark& mark = marks_[index_of(id)];
    if (trail.uncertainty > 0) visit(mark, trail.uncertainty);
    if (trail.extent == 0) continue;
    const Node& node = trails_.graph_[id];
    const double say =
        trail.extent / (1 + (node.evidence.known() ? node.evidence.count / node.estimate_count : 0));
    for (const Derivation& below : heard_derivations(trails_.graph_, node))
      push_facts(below, std::min(mark.bearing, static_cast<float>(say * merging::bearing(below.weight))));
  }
  return true;
}

std::span<double> Trails::Claims::dependence_of(const Derivation& derivation) {
  const std::uint64_t overlap = trails_.signature_of(derivation) & signature_;
  if (overlap == 0) return {};
  for (; marked_ < claims_.size() && !too_long_; ++marked_) {
    too_long_ = !walk(*claims_[marked_], ~std::uint64_t{0}, [&](Mark& mark, double /*uncertainty*/) {
      const bool is_used = std::exchange(mark.claim_stamp, claim_stamp_) == claim_stamp_;
      uses_.push_back({marked_, is_used ? mark.last_use : 0, mark.bearing});
      mark.last_use = static_cast<std::uint32_t>(uses_.size() - 1);
    });
  }
  dependence_.clear();
  const auto compare = [&](const Mark& mark, double uncertainty) {
    if (mark.claim_stamp != claim_stamp_) return;
    dependence_.resize(claims_.size());
    for (std::uint32_t use = mark.last_use; use != 0; use = uses_[use].earlier) {
      double& dependence = dependence_[uses_[use].claim];
      dependence = std::max(dependence, uncertainty * std::min(mark.bearing, uses_[use].bearing));
    }
  };
  if (too_long_ || !walk(derivation, overlap, compare)) dependence_.assign(claims_.size(), 1);
  return dependence_;
}

void Trails::Claims::add(const Derivation& derivation) {
  signature_ |= trails_.signature_of(derivation);
  claims_.push_back(&derivation);
}

}  // namespace credence
