// The shape of a derivation graph: who reads whom, where the loops are, and in what order to go.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "credence/atomspace/lists.hpp"
#include "credence/rules/derivation_graph.hpp"
#include "credence/rules/ground/components.hpp"

namespace credence::sampling {

/// A byte for each node or group, so that threads may set different ones at once.
using Flags = std::vector<std::uint8_t>;

/// The derivations that a visit of `node` runs.
[[nodiscard]] std::span<const Derivation> derivations_run(const DerivationGraph& graph, const Node& node);

/// Nodes are named by the index of their ids. A group is a strong component: one loop, or one node outside
/// any. Groups are numbered so that each comes after all that it reads.
class Network {
 public:
  explicit Network(const DerivationGraph& graph);

  [[nodiscard]] std::size_t node_count() const { return premises_.size(); }
  [[nodiscard]] std::size_t group_count() const { return groups_.size(); }
  [[nodiscard]] std::uint32_t group_of(std::uint32_t node) const { return groups_.of(node); }
  [[nodiscard]] std::span<const std::uint32_t> members(std::size_t group) const {
    return groups_.members(group);
  }
  [[nodiscard]] bool is_loop(std::size_t group) const { return groups_.is_loop(group); }

  /// What a visit of `node` reads, base rates included. A premise may be listed more than once.
  [[nodiscard]] std::span<const std::uint32_t> premises(std::uint32_t node) const { return premises_[node]; }

  /// Calls `visit` with each other group that `group` reads, perhaps more than once.
  template <class Visit>
  void for_each_support(std::size_t group, const Visit& visit) const {
    for (const std::uint32_t member : members(group)) {
      for (const std::uint32_t premise : premises(member)) {
        if (group_of(premise) != group) visit(group_of(premise));
      }
    }
  }

  /// Also marks every group that a marked one rests on.
  void mark_supports(Flags& groups) const;

  /// Colours the members of loops, so that none reads another of its own colour. Nodes choose in the order
  /// given, which must hold whole loops. All others get colour 0.
  [[nodiscard]] std::vector<std::uint32_t> colours(std::span<const std::uint32_t> order) const;

 private:
  Lists premises_;
  Components groups_;
};

}  // namespace credence::sampling
