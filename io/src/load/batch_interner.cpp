// Orders staged atoms by level, and hands them to the space as groups of candidates.
#include "load/batch_interner.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "credence/atomspace/parallel.hpp"
#include "load/bulk_loader.hpp"

namespace credence {
namespace {

constexpr std::size_t interning_grain = 16384;

}  // namespace

UnfilledVector<AtomId> BatchInterner::intern(AtomSpace& space, Batch& batch, std::span<const Type> types) {
  BatchInterner interner(space, batch, types);
  interner.atoms_.resize(batch.items_.size());
  // Only a stored base is likely to list each atom once.
  if (!batch.restored_ || batch.items_.size() < interning_grain || !BulkLoader(interner).run())
    interner.intern_by_level();
  give_back(batch.items_);
  give_back(batch.members_);
  give_back(batch.names_);
  return std::move(interner.atoms_);
}

void BatchInterner::intern_by_level() {
  space_.reserve(batch_.items_.size());
  parallel_each(2, batch_.items_.size() > interning_grain ? 1 : 2,
                [&](std::size_t job) { job == 0 ? find_tiers() : order_by_level(); });
  for (std::size_t level = 0, first = 0; level < level_ends_.size(); first = level_ends_[level++]) {
    if (level % 2 == 1) {
      pass_shared(first, level_ends_[level]);
    } else {
      parallel_ranges(level_ends_[level] - first, interning_grain,
                      [&](std::size_t begin, std::size_t end) { intern_new(first + begin, first + end); });
    }
  }
}

/// What is shared or reused comes just after the new atoms of its depth.
std::size_t BatchInterner::level_of(const Batch::Item& item) {
  return 2U * item.depth + (item.kind == Batch::Kind::New ? 0 : 1);
}

void BatchInterner::find_tiers() {
  tiers_.resize(batch_.items_.size());
  std::fill(tiers_.begin(), tiers_.end(), Tier::Derived);
  const std::span tiers(tiers_);
  for (const Batch::Claim& claim : batch_.claims_) {
    if (claim.is_statement()) tiers[index_of(claim.atom)] = Tier::Stated;
  }
  const std::span items(batch_.items_);
  for (std::size_t at = items.size(); at-- > 0;) {
    if (tiers[at] != Tier::Stated || items[at].kind != Batch::Kind::New) continue;
    for (const Batch::Ref member : batch_.members_of(items[at])) tiers[index_of(member)] = Tier::Stated;
  }
}

void BatchInterner::order_by_level() {
  const std::span items(batch_.items_);
  std::size_t sorted = 0;
  for (; sorted < items.size() && level_of(items[sorted]) >= level_ends_.size(); ++sorted)
    level_ends_.resize(level_of(items[sorted]), sorted);
  if (sorted == items.size()) return level_ends_.push_back(sorted);

  // A counting sort, in which each level's start moves up to its end.
  level_ends_.clear();
  for (const Batch::Item& item : items) {
    if (level_of(item) >= level_ends_.size()) level_ends_.resize(level_of(item) + 1);
    ++level_ends_[level_of(item)];
  }
  std::exclusive_scan(level_ends_.begin(), level_ends_.end(), level_ends_.begin(), std::size_t{0});
  order_.resize(items.size());
  for (std::uint32_t ref = 0; ref < items.size(); ++ref) order_[level_ends_[level_of(items[ref])]++] = ref;
}

struct BatchInterner::Group {
  std::array<Candidate, Candidate::group_size> candidates;
  UnfilledVector<AtomId> children;
};

std::span<const BatchInterner::Candidate> BatchInterner::prepare_group(std::size_t begin, std::size_t end,
                                                                       Group& group) const {
  const std::size_t size = std::min(end - begin, Candidate::group_size);
  std::size_t members = 0;
  for (std::size_t at = 0; at < size; ++at)
    members += batch_.members_of(batch_.items_[ref_at(begin + at)]).size();
  group.children.resize(members);
  AtomId* child = group.children.data();
  for (std::size_t at = 0; at < size; ++at) {
    const std::size_t ref = ref_at(begin + at);
    group.candidates[at] = candidate_of(ref, child);
    for (const Batch::Ref member : batch_.members_of(batch_.items_[ref])) *child++ = atoms_[index_of(member)];
  }
  return std::span(group.candidates).first(size);
}

void BatchInterner::intern_new(std::size_t begin, std::size_t end) {
  AtomSpace::Inserter inserter(space_, Tier::Stated);
  std::array<Group, 2> groups;
  std::array<AtomId, Candidate::group_size> interned;
  std::span<const Candidate> next = prepare_group(begin, end, groups[0]);
  for (std::size_t turn = 1; !next.empty(); ++turn) {
    const std::span<const Candidate> candidates =
        std::exchange(next, prepare_group(begin + next.size(), end, groups[turn % 2]));
    inserter.intern(candidates, interned, next);
    for (std::size_t at = 0; at < candidates.size(); ++at) atoms_[ref_at(begin++)] = interned[at];
  }
}

void BatchInterner::pass_shared(std::size_t begin, std::size_t end) {
  for (std::size_t place = begin; place < end; ++place) {
    const std::size_t ref = ref_at(place);
    const Batch::Item& item = batch_.items_[ref];
    AtomId& shared = batch_.shared_[item.first]->atom;
    if (item.kind == Batch::Kind::Share) shared = atoms_[item.size];
    atoms_[ref] = shared;
    if (tiers_[ref] == Tier::Stated) AtomSpace::Inserter(space_, Tier::Stated).promote(shared);
  }
}

}  // namespace credence
