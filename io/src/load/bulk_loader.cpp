// Builds the records, the intern table, the incoming lists and the lists by type in one pass each.
#include "load/bulk_loader.hpp"

#include <atomic>
#include <cstring>
#include <mutex>

#include "credence/atomspace/parallel.hpp"
#include "credence/atomspace/prefetch.hpp"
#include "store/parts.hpp"

namespace credence {

bool BatchInterner::BulkLoader::run() {
  const std::span items(batch_.items_);
  if (space_.id_limit() != index_of(atom_at(0))) return false;
  InternTable::FirstFill table(space_.parts_->atoms, items.size());
  if (!table.is_possible()) return false;

  bool built = false;
  try {
    built = build(table);
  } catch (...) {
    erase();
    throw;
  }
  if (!built) {
    erase();
    return false;
  }
  space_.id_limit_.store(static_cast<std::uint32_t>(atom_at(items.size())), std::memory_order_release);
  for (const std::vector<Chain>& stretch : chains_) join_type_lists(stretch);
  table.publish();
  return true;
}

bool BatchInterner::BulkLoader::build(InternTable::FirstFill& table) {
  const std::span items(batch_.items_);
  const std::size_t table_parts = (worker_count() + 1) / 2;
  chains_.resize(8 * worker_count());
  std::vector<AtomId> wide_links;
  std::atomic<bool> distinct = true;
  std::once_flag tiers_found;
  // The long jobs come first, and each worker takes the next one.
  std::atomic<std::size_t> next_job = 0;
  std::atomic<std::size_t> long_jobs_left = 1 + table_parts;
  parallel_each(1 + table_parts + chains_.size(), 1, [&](std::size_t /*turn*/) {
    const std::size_t job = next_job++;
    if (job < table_parts) {
      if (!table.fill(job, table_parts, [items](std::size_t ref) { return items[ref].hash; }))
        distinct = false;
      --long_jobs_left;
      return;
    }
    std::call_once(tiers_found, [&] { interner_.find_tiers(); });
    if (job == table_parts) {
      wide_links = list_narrow_links();
      --long_jobs_left;
      return;
    }
    const std::size_t stretch = job - table_parts - 1;
    const auto edge = [&](std::size_t at) { return items.size() * at / chains_.size(); };
    chains_[stretch] = write_records(edge(stretch), edge(stretch + 1));
    // Nothing else reads the items of this stretch any more, so they make room for the next records.
    if (long_jobs_left == 0 && distinct)
      discard_pages(&items[edge(stretch)], (edge(stretch + 1) - edge(stretch)) * sizeof(Batch::Item));
  });
  if (distinct) list_wide_links(wide_links);
  return distinct;
}

void BatchInterner::BulkLoader::erase() {
  const auto clear = [](auto* item) {
    if (item != nullptr) std::memset(static_cast<void*>(item), 0, sizeof *item);
  };
  for (std::size_t ref = 0; ref < batch_.items_.size(); ++ref) {
    clear(space_.records_.find(index_of(atom_at(ref))));
    for (Column<layout::Incoming>& lists : space_.incoming_) clear(lists.find(index_of(atom_at(ref))));
  }
}

std::vector<BatchInterner::BulkLoader::Chain> BatchInterner::BulkLoader::write_records(std::size_t begin,
                                                                                       std::size_t end) {
  AtomSpace::Inserter inserter(space_, Tier::Stated);
  std::vector<Chain> chains(interner_.types_.size());
  UnfilledVector<AtomId> children;
  for (std::size_t ref = begin; ref < end; ++ref) {
    const Batch::Item& item = batch_.items_[ref];
    const std::span<const Batch::Ref> members = batch_.members_of(item);
    if (children.size() < members.size()) children.resize(members.size());
    for (std::size_t at = 0; at < members.size(); ++at) children[at] = atom_at(index_of(members[at]));
    const AtomId atom = interner_.atoms_[ref] = atom_at(ref);
    inserter.write_record(space_.records_.reach(index_of(atom)),
                          interner_.candidate_of(ref, children.data()));

    Chain& chain = chains[index_of(item.type)];
    space_.next_of_type_.reach(index_of(atom)) = std::exchange(chain.head, atom);
    if (chain.size++ == 0) chain.tail = atom;
  }
  return chains;
}

std::vector<AtomId> BatchInterner::BulkLoader::list_narrow_links() {
  constexpr std::size_t lookahead = 48;
  const std::span items(batch_.items_);
  const std::span all_members(batch_.members_);
  std::vector<AtomId> wide_links;
  for (std::size_t ref = 0; ref < items.size(); ++ref) {
    const std::span<const Batch::Ref> members = batch_.members_of(items[ref]);
    if (members.size() > 2) wide_links.push_back(atom_at(ref));
    if (members.size() > 2 || members.empty()) continue;
    Column<layout::Incoming>& lists = space_.incoming_[index_of(interner_.tiers_[ref])];
    layout::Incoming& own = lists.reach(index_of(atom_at(ref)));
    for (std::size_t side = 0; side < members.size(); ++side) {
      if (const std::size_t ahead = items[ref].first + side + lookahead; ahead < all_members.size())
        prefetch_to_write(lists.find(index_of(atom_at(index_of(all_members[ahead])))));
      auto& head = lists.reach(index_of(atom_at(index_of(members[side])))).head[side];
      own.next[side] = head.load(std::memory_order_relaxed);
      head.store(static_cast<std::uint32_t>(atom_at(ref)), std::memory_order_relaxed);
    }
  }
  return wide_links;
}

void BatchInterner::BulkLoader::list_wide_links(std::span<const AtomId> links) {
  parallel_ranges(links.size(), 4096, [&](std::size_t begin, std::size_t end) {
    AtomSpace::Inserter inserter(space_, Tier::Stated);
    for (const AtomId link : links.subspan(begin, end - begin))
      inserter.list_incoming(link, space_.tier(link));
  });
}

void BatchInterner::BulkLoader::join_type_lists(std::span<const Chain> chains) {
  AtomSpace::Inserter inserter(space_, Tier::Stated);
  for (std::size_t type = 0; type < chains.size(); ++type) {
    const Chain& chain = chains[type];
    if (chain.size != 0) inserter.list_by_type(interner_.types_[type], chain.head, chain.tail, chain.size);
  }
}

}  // namespace credence
