// What a Sampler keeps between graphs: each atom's last outcome, and a signature of all that it rested on.
#pragma once

#include <cstdint>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "network.hpp"
#include "sweeper.hpp"

namespace credence::sampling {

/// For each node, a hash of its content and that of every node that it rests on.
[[nodiscard]] std::vector<std::uint64_t> sign_nodes(const Network& network, const DerivationGraph& graph,
                                                    const AtomSpace& space);

/// Threads may work on different atoms at once, between calls of `begin_run`.
class Memory {
 public:
  /// Stands for the signature of an outcome that is not to be reused.
  static constexpr std::uint64_t unsigned_outcome = 0;

  /// Makes room for every atom of the space, and gives the number of runs before this one.
  std::uint64_t begin_run(const AtomSpace& space) {
    entries_.resize(space.id_limit());
    return runs_++;
  }

  void keep(const Node& node, const Outcome& outcome, std::uint64_t signature) {
    entries_[index_of(node.atom)] = {outcome, node.evidence, signature};
  }

  /// The node's last outcome, if nothing that it rests on has changed.
  [[nodiscard]] const Outcome* unchanged(const Node& node, std::uint64_t signature) const {
    const Entry& entry = entries_[index_of(node.atom)];
    return entry.signature == signature ? &entry.outcome : nullptr;
  }

  /// The node's last outcome, unless new evidence of its own must enter at once.
  [[nodiscard]] const Outcome* last(const Node& node) const {
    const Entry& entry = entries_[index_of(node.atom)];
    return entry.outcome.primary.value.known() && entry.evidence == node.evidence ? &entry.outcome : nullptr;
  }

 private:
  struct Entry {
    Outcome outcome;
    TruthValue evidence;
    std::uint64_t signature = unsigned_outcome;
  };

  std::vector<Entry> entries_;
  std::uint64_t runs_ = 0;
};

}  // namespace credence::sampling
