// Whether two derivations rest on one uncertain fact.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/rules/derivation_graph.hpp"

namespace credence {

/// A node's trail is its own evidence, if that is uncertain, and the trails of the facts that it is derived
/// from. Each node keeps 64 bits of it; the graph is walked only where those overlap.
/// Threads may use it at once, each on nodes of its own and with its own Claims.
class Trails {
 public:
  Trails(const DerivationGraph& graph, const AtomSpace& space);

  /// Starts the trail of a node with its own evidence.
  void start(NodeId id);
  /// Adds the trails of its merged derivations. Atoms that feed each other in a loop go without.
  void extend(NodeId id);

  void prefetch(NodeId node) const { __builtin_prefetch(&trails_[index_of(node)]); }

  /// The facts that the derivations of one conclusion have used so far.
  class Claims {
   public:
    explicit Claims(const Trails& trails) : trails_(trails) {}
    void clear();
    struct Outcome {
      double independence = 1;
      std::size_t claimant = 0;  ///< the one that it depends on most, by the order of the claims that stood
    };
    /// Takes the derivation's facts, unless it is wholly dependent on an earlier claim. `hold_of` says how
    /// firmly each claimant holds its own facts against this one, from 0 to 1.
    Outcome claim(const Derivation& derivation, const std::function<double(std::size_t)>& hold_of);

   private:
    template <class Visit>
    bool walk(const Derivation& derivation, std::uint64_t wanted, const Visit& visit);

    struct Mark {
      std::uint32_t claimed;
      std::uint32_t walked;
      std::uint32_t claimant;
    };

    const Trails& trails_;
    std::uint64_t signature_ = 0;
    std::vector<const Derivation*> claims_;
    std::uint32_t marked_ = 0;  ///< how many of them have had their facts marked
    bool too_long_ = false;
    Column<Mark> marks_{Fill::Sparse};
    std::uint32_t claim_stamp_ = 0;
    std::uint32_t walk_stamp_ = 0;
    std::vector<NodeId> stack_;
  };

 private:
  struct Trail {
    std::uint64_t signature;
    float uncertainty;  ///< of its own evidence: how far two arguments that share it depend on each other
    bool is_extended;
  };

  template <class Visit>
  void for_each_fact(const Derivation& derivation, const Visit& visit) const;
  [[nodiscard]] std::uint64_t signature_of(const Derivation& derivation) const;

  const DerivationGraph& graph_;
  const AtomSpace& space_;
  ZeroedArray<Trail> trails_;
};

}  // namespace credence
