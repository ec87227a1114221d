// Whether two derivations rest on one uncertain fact.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/atomspace/prefetch.hpp"
#include "credence/rules/derivation_graph.hpp"

namespace credence {

/// The derivations that bear on a node's estimate: those that are merged, and then those that temper them.
[[nodiscard]] std::span<const Derivation> heard_derivations(const DerivationGraph& graph, const Node& node);

/// A node's trail is its own evidence, if that is uncertain, and the trails of the facts that it is derived
/// from, each as far as it bears on the node. Each node keeps 64 bits of it; the graph is walked only where
/// those overlap. Threads may use it at once, each on nodes of its own and with its own Claims.
class Trails {
 public:
  Trails(const DerivationGraph& graph, const AtomSpace& space);

  /// Starts the trail of a node with its own evidence.
  void start(NodeId id);
  /// Adds the trails of its heard derivations, to that extent. Atoms that feed each other in a loop go
  /// without.
  void extend(NodeId id, double extent);

  void prefetch(NodeId node) const { prefetch_to_read(&trails_[index_of(node)]); }

  /// The facts that the derivations of one conclusion have used so far.
  class Claims {
   public:
    explicit Claims(const Trails& trails) : trails_(trails) {}
    void clear();
    /// For each claim so far, how far the derivation depends on the same facts, from 0 to 1. It is empty
    /// where the derivation shares no fact with any, and valid until the next call.
    [[nodiscard]] std::span<double> dependence_of(const Derivation& derivation);
    void add(const Derivation& derivation);

   private:
    template <class Visit>
    bool walk(const Derivation& derivation, std::uint64_t wanted, const Visit& visit);

    /// What is noted of a node. Each half holds only while its stamp is the present one.
    struct Mark {
      std::uint32_t claim_stamp;
      std::uint32_t last_use;  ///< a place in `uses_`
      std::uint32_t walk_stamp;
      float bearing;  ///< of the node on the derivation that is walked
    };

    /// One claim's use of a fact, in the list of that fact's uses. Place 0 ends each list.
    struct Use {
      std::uint32_t claim;
      std::uint32_t earlier;
      float bearing;
    };

    const Trails& trails_;
    std::uint64_t signature_ = 0;
    std::vector<const Derivation*> claims_;
    std::uint32_t marked_ = 0;  ///< how many of them have had their facts marked
    bool too_long_ = false;
    Column<Mark> marks_{Fill::Sparse};
    std::vector<Use> uses_;
    std::uint32_t claim_stamp_ = 0;
    std::uint32_t walk_stamp_ = 0;
    std::vector<NodeId> stack_;
    std::vector<double> dependence_;
  };

 private:
  struct Trail {
    std::uint64_t signature;
    float uncertainty;  ///< of its own evidence: how far two arguments that share it depend on each other
    float extent;       ///< how far the trails of its derivations are in it
  };

  template <class Visit>
  void for_each_fact(const Derivation& derivation, const Visit& visit) const;
  [[nodiscard]] std::uint64_t signature_of(const Derivation& derivation) const;

  const DerivationGraph& graph_;
  const AtomSpace& space_;
  ZeroedArray<Trail> trails_;
};

}  // namespace credence
