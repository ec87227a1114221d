// Who rests on whom: the meeting place of the chainers, which build it, and the sampler, which sweeps it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "credence/atomspace/column.hpp"
#include "credence/atomspace/ids.hpp"
#include "credence/atomspace/prefetch.hpp"
#include "credence/atomspace/truth_value.hpp"
#include "credence/atomspace/zeroed_array.hpp"
#include "credence/rules/rule.hpp"

namespace credence {

/// An atom's place in one graph. Node `none` exists, and is certainly false, so a missing rate reads as 0.
enum class NodeId : std::uint32_t { none = 0 };

/// The operators of an expression. Each is followed by its operands.
enum class Operator : std::uint8_t { Product, Sum, Complement, Difference, Ratio, Minimum, Maximum };

/// One word of a derivation: mostly a premise, but an expression also holds operators and constants.
class Input {
 public:
  enum class Kind : std::uint8_t { Node, NegatedNode, Operator, Constant };
  static constexpr std::uint32_t payload_limit = 1U << 30U;

  Input() = default;
  static Input of(NodeId node, bool negated = false) {
    return {negated ? Kind::NegatedNode : Kind::Node, static_cast<std::uint32_t>(node)};
  }
  static Input of(Operator operation, std::size_t operands) {
    return {Kind::Operator, static_cast<std::uint32_t>(operands << 3U | index_of(operation))};
  }
  /// `value` is not negative, and loses its last bit.
  static Input constant(float value) { return {Kind::Constant, std::bit_cast<std::uint32_t>(value) >> 1U}; }

  [[nodiscard]] Kind kind() const { return static_cast<Kind>(word_ / payload_limit); }
  [[nodiscard]] bool is_node() const { return kind() <= Kind::NegatedNode; }
  [[nodiscard]] NodeId node() const { return NodeId{payload()}; }
  [[nodiscard]] Operator operation() const { return static_cast<Operator>(payload() & 7U); }
  [[nodiscard]] std::size_t operands() const { return payload() >> 3U; }
  [[nodiscard]] float value() const { return std::bit_cast<float>(payload() << 1U); }
  friend bool operator==(Input, Input) = default;

 private:
  Input(Kind kind, std::uint32_t payload)
      : word_(static_cast<std::uint32_t>(kind) * payload_limit + payload) {}
  [[nodiscard]] std::uint32_t payload() const { return word_ % payload_limit; }

  std::uint32_t word_;
};

/// What became of a derivation when its conclusion was valued.
enum class Status : std::uint8_t {
  Merged,       ///< it counts
  Mixed,        ///< the answer of a joint model, which is mixed with the result; see JointShare
  Pooled,       ///< another view of the same number: its evidence joined the conclusion's own
  Tempering,    ///< a close rival stands for it, and is averaged with it
  Unsupported,  ///< a premise is unknown, too weak or too deep
  Circular,     ///< a premise rests on the conclusion
  SharedTrail,  ///< a stronger derivation uses one of the same uncertain facts
  GaveWay,      ///< a narrower class decides
  Superseded,   ///< an exact or a more direct derivation says the same
  Crowded,      ///< more informative derivations fill the conclusion's places
  Overruled,    ///< the conclusion's own evidence is an exception to it
  Idle,         ///< it can move the conclusion's own evidence no further
};

struct Derivation {
  Input* first_input;
  std::uint32_t input_count;
  NodeId conclusion;
  float weight;  ///< in the merge, beside the conclusion's best derivation
  float worth;   ///< for an exact rule, the most that its count can be: the size of what it counted
  float count;   ///< what it is worth by itself; 0 if it was never weighed
  RuleId rule;
  Status status;
  Grade grade;

  [[nodiscard]] std::span<const Input> inputs() const { return {first_input, input_count}; }
};

/// Calls `visit` with the premises of a derivation, base rates included.
template <class Visit>
void for_each_premise(const Derivation& derivation, const Visit& visit) {
  for (const Input input : derivation.inputs()) {
    if (input.is_node() && input.node() != NodeId::none) visit(input.node());
  }
}

/// How the merged derivations of a node become one estimate; see merge.inc.
enum class Merge : std::uint8_t {
  None,     ///< nothing counts: the evidence stands
  Single,   ///< one derivation gives its own value
  Lift,     ///< against the base rate
  Vote,     ///< without a base rate
  Average,  ///< the plain mean, for experiments
};

struct Node {
  AtomId atom;
  NodeId subject;  ///< for A→C, the base rate of A
  NodeId base;     ///< the base rate that the estimate is measured against: for A→C, that of C
  std::uint32_t first_derivation;
  std::uint32_t derivation_count;  ///< those that are merged come first
  std::uint16_t merged_count;
  Merge merge;
  Monotonicity monotonicity;
  TruthValue evidence;   ///< its own, pooled with that of its other views
  TruthValue value;      ///< as chained; unknown where nothing supports it
  float estimate;        ///< what the derivations say by themselves
  float estimate_count;  ///< m: what the estimate weighs against the evidence; it may be infinite
  float low;             ///< with `high`, the strengths that the base rates leave open
  float high;
  float worth;          ///< that of the best derivation; infinite for an exact one
  std::uint16_t depth;  ///< the fewest rule applications that lead to it; it stops at its maximum
  Grade grade;
  bool revised : 1;      ///< whether `value` is anything but the atom's own evidence
  bool is_rescaled : 1;  ///< whether its estimate is not simply the merge of those that count; see Rescaling
  bool is_mixed : 1;     ///< whether one of its derivations has that status

  /// The strength that other derivations read: pulled inside the bounds of probability.
  [[nodiscard]] double lent_strength() const { return std::clamp<double>(value.strength, low, high); }
};

class Rulebook;

/// Calls `poll` at one step in some thousand.
inline void poll_at(std::size_t step, const std::function<void()>& poll) {
  constexpr std::size_t steps_per_poll = 4096;
  if (step % steps_per_poll == steps_per_poll - 1) poll();
}

/// Stable storage for the inputs of derivations. Each thread fills one of its own.
class InputPool {
 public:
  [[nodiscard]] std::span<Input> allocate(std::size_t count);

 private:
  std::vector<std::vector<Input>> blocks_;
};

/// One thread at a time builds it, by `add` and then `seal`; after it is valued, any threads may read it.
class DerivationGraph {
 public:
  /// `fill` says whether the graph will hold most atoms of the space.
  explicit DerivationGraph(std::shared_ptr<const Rulebook> rules, Fill fill = Fill::Sparse);

  [[nodiscard]] const Rulebook& rules() const { return *rules_; }

  /// Every node's id is below this.
  [[nodiscard]] std::size_t node_limit() const { return node_limit_; }
  [[nodiscard]] const Node& operator[](NodeId node) const { return nodes_[index_of(node)]; }
  [[nodiscard]] Node& operator[](NodeId node) { return nodes_[index_of(node)]; }
  [[nodiscard]] NodeId find(AtomId atom) const {
    const NodeId* node = node_of_atom_.find(index_of(atom));
    return node != nullptr ? *node : NodeId::none;
  }

  void prefetch_find(AtomId atom) const { prefetch_to_read(node_of_atom_.find(index_of(atom))); }
  /// Fetches what is read of a premise.
  void prefetch(NodeId node) const {
    prefetch_to_read(&(*this)[node].value);
    prefetch_to_read(&(*this)[node].depth);
  }
  void prefetch_premises(const Derivation& derivation) const {
    for_each_premise(derivation, [&](NodeId premise) { prefetch(premise); });
  }

  /// All that were found for a node, and those of them that count, in an order fixed by content.
  [[nodiscard]] std::span<const Derivation> derivations(const Node& node) const {
    return {grouped_.data() + node.first_derivation, node.derivation_count};
  }
  [[nodiscard]] std::span<Derivation> derivations(const Node& node) {
    return {grouped_.data() + node.first_derivation, node.derivation_count};
  }
  [[nodiscard]] std::span<const Derivation> merged(const Node& node) const {
    return derivations(node).first(node.merged_count);
  }
  /// The number of derivations that count.
  [[nodiscard]] std::size_t merged_total() const;

  /// Has all workers fault in the memory for so many more, which would take most of the time of adding them.
  void reserve(std::size_t nodes, std::size_t derivations);
  /// The same for the next page of a graph that is large already. Other threads may read meanwhile.
  void reserve_ahead();
  /// The atom's node, made with nothing known of it if it is new.
  NodeId add(AtomId atom);
  /// The inputs must lie in a pool of this graph.
  void add(const Derivation& derivation);
  [[nodiscard]] InputPool& new_pool() { return pools_.emplace_back(); }
  [[nodiscard]] std::size_t added_total() const { return added_count_; }
  /// The derivation that was added when `added_total()` was `place`.
  [[nodiscard]] Derivation& added(std::size_t place) { return added_[place]; }
  /// Groups all derivations added so far by conclusion, as they were added.
  /// Any threads call `poll` now and then, which may throw.
  void seal(const std::function<void()>& poll = [] {});

 private:
  std::shared_ptr<const Rulebook> rules_;
  Column<Node> nodes_;
  std::size_t node_limit_ = 1;
  Column<NodeId> node_of_atom_;
  std::deque<InputPool> pools_;
  Column<Derivation> added_;
  std::size_t added_count_ = 0;
  ZeroedArray<Derivation> grouped_;
};

}  // namespace credence
