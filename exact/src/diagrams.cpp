// Bryant's apply, for conjunction alone, and the translation of nodes into gates.
#include "diagrams.hpp"

#include <algorithm>
#include <utility>

#include "credence/atomspace/hash.hpp"
#include "credence/exact/tuning.hpp"

namespace credence::exact {
namespace {

constexpr std::size_t least_slots = 128;

bool is_complement(Diagram diagram) { return index_of(diagram) % 2 != 0; }
std::uint64_t pair_of(Diagram left, Diagram right) { return index_of(left) << 32U | index_of(right); }

}  // namespace

Diagrams::Diagrams(Circuit& circuit, std::size_t most_nodes, const RunControl& control)
    : circuit_(circuit),
      most_nodes_(most_nodes),
      control_(control),
      variables_(1),
      nodes_(1, Node{}),
      has_wire_{true} {
  grow();
  grow_memos();
}

bool Diagrams::step() {
  if (++steps_ % tuning::steps_per_poll == 0) {
    is_stopped_ = control_.should_stop().has_value();
    set_credit(credit_);
  }
  if (steps_ > tuning::steps_per_memo * std::ssize(memos_) && memos_.size() < tuning::most_memos)
    grow_memos();
  return --credit_ >= 0;
}

Diagram Diagrams::variable(Wire chance, Diagram neighbour) {
  if (chance.is_constant()) return chance == one ? Diagram::always : Diagram::never;
  const std::uint64_t number = variables_.size();
  const std::uint64_t place = rank(neighbour) > 0 ? rank(neighbour) >> 32U : number;
  variables_.push_back(chance);
  return make({place << 32U | number, Diagram::always, Diagram::never});
}

Diagram Diagrams::branch(Diagram diagram, std::uint64_t rank, bool high) const {
  const Node& node = node_of(diagram);
  if (node.rank != rank) return diagram;
  const Diagram child = high ? node.high : node.low;
  return is_complement(diagram) ? !child : child;
}

Diagrams::Memo& Diagrams::memo_of(Diagram left, Diagram right) {
  return memos_[mix_hash(0, pair_of(left, right)) & (memos_.size() - 1)];
}

/// The conjunction if it is plain or remembered, else `none`. `left` is the lesser.
Diagram Diagrams::recall(Diagram left, Diagram right) {
  if (left == Diagram::never || left == !right) return Diagram::never;
  if (left == Diagram::always || left == right) return right;
  const Memo& memo = memo_of(left, right);
  return memo.left == left && memo.right == right ? memo.result : Diagram::none;
}

Diagram Diagrams::both(Diagram left, Diagram right) {
  stack_.clear();
  for (;;) {
    if (right < left) std::swap(left, right);
    Diagram result = recall(left, right);
    if (result == Diagram::none) {
      if (!step()) return Diagram::never;
      stack_.push_back({left, right, Diagram::none, std::max(rank(left), rank(right))});
    } else {
      for (; !stack_.empty() && stack_.back().high != Diagram::none; stack_.pop_back()) {
        const Frame& frame = stack_.back();
        result = make({frame.rank, frame.high, result});
        memo_of(frame.left, frame.right) = {frame.left, frame.right, result};
      }
      if (stack_.empty()) return result;
      stack_.back().high = result;
    }
    const Frame& frame = stack_.back();
    left = branch(frame.left, frame.rank, frame.high == Diagram::none);
    right = branch(frame.right, frame.rank, frame.high == Diagram::none);
  }
}

Diagram Diagrams::above(Diagram variable, Diagram rest) {
  if (rank(variable) == 0) return both(variable, rest);
  return make(is_complement(variable) ? Node{rank(variable), Diagram::never, rest}
                                      : Node{rank(variable), rest, Diagram::never});
}

Diagram Diagrams::all(std::vector<Diagram>& factors) {
  std::ranges::sort(factors, {}, [&](Diagram factor) { return std::pair(rank(factor), factor); });
  Diagram product = Diagram::always;
  for (const Diagram factor : factors) product = both(product, factor);
  return product;
}

std::uint32_t& Diagrams::slot_of(const Node& node) {
  for (std::size_t place = mix_hash(node.rank, pair_of(node.high, node.low));; ++place) {
    std::uint32_t& slot = unique_[place & (unique_.size() - 1)];
    const Node& other = nodes_[slot];
    if (slot == 0 || (other.rank == node.rank && other.high == node.high && other.low == node.low))
      return slot;
  }
}

Diagram Diagrams::make(Node node) {
  if (node.high == node.low) return node.high;
  const bool is_flipped = is_complement(node.low);
  if (is_flipped) node = {node.rank, !node.high, !node.low};
  if (2 * nodes_.size() >= unique_.size()) grow();
  std::uint32_t& slot = slot_of(node);
  if (slot == 0) {
    slot = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back(node);
  }
  return Diagram{2 * slot + (is_flipped ? 1 : 0)};
}

void Diagrams::grow() {
  const std::size_t size = std::max(least_slots, 2 * unique_.size());
  unique_ = {};
  unique_.resize(size, 0);
  nodes_.reserve(size / 2);
  for (std::uint32_t node = 1; node < nodes_.size(); ++node) slot_of(nodes_[node]) = node;
}

/// The memos keep pace with the steps and not with the nodes, since a long operation may make few nodes.
void Diagrams::grow_memos() {
  for (const Memo& memo :
       std::exchange(memos_, UnfilledVector<Memo>(std::max(least_slots, 2 * memos_.size()), Memo{}))) {
    if (memo.left != Diagram::never) memo_of(memo.left, memo.right) = memo;
  }
}

Wire Diagrams::wire_of(Diagram root) {
  wires_.resize(nodes_.size());
  has_wire_.resize(nodes_.size());
  const auto is_done = [&](Diagram diagram) -> bool { return has_wire_[index_of(diagram) / 2]; };
  const auto wire = [&](Diagram diagram) {
    return wires_[index_of(diagram) / 2].negated_if(is_complement(diagram));
  };
  stack_.clear();
  if (!is_done(root)) stack_.push_back({root});
  while (!stack_.empty()) {
    const std::size_t place = index_of(stack_.back().left) / 2;
    const Node& node = nodes_[place];
    if (!is_done(node.high) || !is_done(node.low)) {
      stack_.push_back({is_done(node.high) ? node.low : node.high});
      continue;
    }
    const Wire condition = variables_[static_cast<std::uint32_t>(node.rank)];
    wires_[place] = circuit_.add(Gate::Kind::Decide, condition, wire(node.high), wire(node.low));
    has_wire_[place] = true;
    stack_.pop_back();
  }
  return wire(root);
}

}  // namespace credence::exact
