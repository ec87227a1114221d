#include "trails.hpp"

#include <algorithm>
#include <utility>

#include "credence/rules/rulebook.hpp"

namespace credence {
namespace {

/// Past this many nodes, trails whose signatures overlap are taken to overlap, which can only lose evidence.
constexpr std::size_t longest_walk = 2048;

/// Sharing such a fact cannot make two arguments fail together often enough to matter.
bool is_near_certain(TruthValue evidence) {
  constexpr double slack = 1e-6;
  return std::min(evidence.strength, 1 - evidence.strength) <= 0.01 + slack && evidence.count >= 9 - slack;
}

}  // namespace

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
  if (!node.evidence.known() || is_near_certain(node.evidence)) return;
  trails_[index_of(id)] = {.signature = std::uint64_t{1} << (space_.hash(node.atom) % 64),
                           .is_uncertain_fact = true};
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
  unmarked_.clear();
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
    if (steps == longest_walk || (trail.is_uncertain_fact && !visit(marks_[index_of(node)]))) return false;
    if (!trail.is_extended) continue;
    for (const Derivation& below : trails_.graph_.merged(trails_.graph_[node]))
      trails_.for_each_fact(below, push);
  }
  return true;
}

bool Trails::Claims::claim(const Derivation& derivation) {
  const std::uint64_t signature = trails_.signature_of(derivation);
  if (const std::uint64_t overlap = signature & signature_; overlap != 0) {
    for (const Derivation* earlier : unmarked_) {
      too_long_ = too_long_ || !walk(*earlier, ~std::uint64_t{0}, [&](Mark& mark) {
                    mark.claimed = claim_stamp_;
                    return true;
                  });
    }
    unmarked_.clear();
    if (too_long_ ||
        !walk(derivation, overlap, [&](const Mark& mark) { return mark.claimed != claim_stamp_; })) {
      return false;
    }
  }
  signature_ |= signature;
  unmarked_.push_back(&derivation);
  return true;
}

}  // namespace credence
