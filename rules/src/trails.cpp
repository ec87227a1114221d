#include "trails.hpp"

#include <algorithm>
#include <utility>

#include "credence/rules/rulebook.hpp"
#include "credence/rules/tuning.hpp"

namespace credence {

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

void Trails::extend(NodeId id) {
  std::uint64_t signature = 0;
  for (const Derivation& derivation : graph_.merged(graph_[id])) signature |= signature_of(derivation);
  if (signature == 0) return;
  trails_[index_of(id)].signature |= signature;
  trails_[index_of(id)].is_extended = true;
}

void Trails::Claims::clear() {
  signature_ = 0;
  claims_.clear();
  marked_ = 0;
  too_long_ = false;
  ++claim_stamp_;
}

/// Visits the facts whose bits are `wanted` while `visit` agrees. Returns whether it came to the end.
template <class Visit>
bool Trails::Claims::walk(const Derivation& derivation, std::uint64_t wanted, const Visit& visit) {
  ++walk_stamp_;
  stack_.clear();
  const auto push = [&](NodeId node) {
    if ((trails_.trails_[index_of(node)].signature & wanted) == 0) return;
    if (std::exchange(marks_.reach(index_of(node)).walked, walk_stamp_) != walk_stamp_)
      stack_.push_back(node);
  };
  trails_.for_each_fact(derivation, push);
  for (std::size_t steps = 0; !stack_.empty(); ++steps) {
    const NodeId node = stack_.back();
    stack_.pop_back();
    const Trail& trail = trails_.trails_[index_of(node)];
    if (steps == merging::longest_walk ||
        (trail.uncertainty > 0 && !visit(marks_[index_of(node)], trail.uncertainty)))
      return false;
    if (!trail.is_extended) continue;
    for (const Derivation& below : trails_.graph_.merged(trails_.graph_[node]))
      trails_.for_each_fact(below, push);
  }
  return true;
}

Trails::Claims::Outcome Trails::Claims::claim(const Derivation& derivation,
                                              const std::function<double(std::size_t)>& hold_of) {
  Outcome outcome;
  const std::uint64_t signature = trails_.signature_of(derivation);
  if (const std::uint64_t overlap = signature & signature_; overlap != 0) {
    for (; marked_ < claims_.size() && !too_long_; ++marked_) {
      too_long_ = !walk(*claims_[marked_], ~std::uint64_t{0}, [&](Mark& mark, double /*uncertainty*/) {
        if (std::exchange(mark.claimed, claim_stamp_) != claim_stamp_) mark.claimant = marked_;
        return true;
      });
    }
    const auto compare = [&](const Mark& mark, double uncertainty) {
      const double independence = mark.claimed == claim_stamp_ ? 1 - uncertainty * hold_of(mark.claimant) : 1;
      if (independence < outcome.independence) outcome = {independence, mark.claimant};
      return outcome.independence > 0;
    };
    if (too_long_ || !walk(derivation, overlap, compare)) return {0, outcome.claimant};
  }
  signature_ |= signature;
  claims_.push_back(&derivation);
  return outcome;
}

}  // namespace credence
