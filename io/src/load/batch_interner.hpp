// Interns the atoms of one batch.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/io/batch.hpp"
#include "store/candidate.hpp"

namespace credence {

/// It goes level by level, from the nodes up. The atoms of a level do not hold each other and their hashes
/// are known, so they are interned in groups and in parallel.
class BatchInterner {
 public:
  /// Returns the atom of each `Batch::Ref`, and leaves the batch with only its claims. `types` gives the
  /// space's type for each of the batch's. An atom is Stated if a statement names or holds it.
  [[nodiscard]] static UnfilledVector<AtomId> intern(AtomSpace& space, Batch& batch,
                                                     std::span<const Type> types);

 private:
  class BulkLoader;
  struct Group;
  using Candidate = AtomSpace::Inserter::Candidate;

  BatchInterner(AtomSpace& space, Batch& batch, std::span<const Type> types)
      : space_(space), batch_(batch), types_(types) {}

  [[nodiscard]] static std::size_t level_of(const Batch::Item& item);
  [[nodiscard]] std::size_t ref_at(std::size_t place) const { return order_.empty() ? place : order_[place]; }
  /// `children` holds the atoms of a link's members.
  [[nodiscard]] Candidate candidate_of(std::size_t ref, const AtomId* children) const {
    const Batch::Item& item = batch_.items_[ref];
    return {.hash = item.hash,
            .content = item.node ? static_cast<const void*>(batch_.name_of(item).data()) : children,
            .size = item.size,
            .type = types_[index_of(item.type)],
            .height = item.depth,
            .variables = item.variables,
            .tier = tiers_[ref]};
  }

  void intern_by_level();
  void find_tiers();
  void order_by_level();
  // Each of these takes a range of places within one level.
  /// Prepares as many as a group holds.
  std::span<const Candidate> prepare_group(std::size_t begin, std::size_t end, Group& group) const;
  void intern_new(std::size_t begin, std::size_t end);
  void pass_shared(std::size_t begin, std::size_t end);

  AtomSpace& space_;
  Batch& batch_;
  std::span<const Type> types_;
  UnfilledVector<Tier> tiers_;
  UnfilledVector<AtomId> atoms_;
  /// The refs by level; empty where they are in that order already, as in a stored base.
  UnfilledVector<std::uint32_t> order_;
  /// The place at which each level ends.
  std::vector<std::size_t> level_ends_;
};

}  // namespace credence
