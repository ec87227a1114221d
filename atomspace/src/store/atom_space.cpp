// Interning atoms and keeping their indexes.
#include "credence/atomspace/atom_space.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#include <cmath>
#include <cstring>
#include <utility>

#include "credence/atomspace/limits.hpp"
#include "credence/atomspace/prefetch.hpp"
#include "store/blocks.hpp"
#include "store/candidate.hpp"
#include "store/content_hash.hpp"
#include "store/parts.hpp"

namespace credence {
namespace {

using layout::Record;
using layout::Writer;
using AtomList = boost::container::small_vector<AtomId, 8>;

/// Calls `use(children, hash)` with the children in their stored order.
template <class Use>
auto with_stored_order(const AtomSpace& space, const TypeInfo& type, std::span<const AtomId> children,
                       const Use& use) {
  const auto hash_of = [&](AtomId child) { return space.hash(child); };
  if (!type.unordered) return use(children, link_hash(type.hash, children, hash_of));
  AtomList sorted(children.begin(), children.end());
  std::sort(sorted.begin(), sorted.end(), [&](AtomId left, AtomId right) {
    return std::pair(hash_of(left), left) < std::pair(hash_of(right), right);
  });
  return use(std::span<const AtomId>(sorted.data(), sorted.size()), link_hash(type.hash, sorted, hash_of));
}

auto is_node_of(const AtomSpace& space, Type type, std::string_view name) {
  return [&space, type, name](AtomId atom) {
    return space.type(atom) == type && space.is_node(atom) && space.name(atom) == name;
  };
}

auto is_link_of(const AtomSpace& space, Type type, std::span<const AtomId> children) {
  return [&space, type, children](AtomId atom) {
    const auto stored = space.children(atom);
    return space.type(atom) == type && !space.is_node(atom) &&
           std::equal(stored.begin(), stored.end(), children.begin(), children.end());
  };
}

template <class Candidate>
bool is_atom_of(const AtomSpace& space, const Candidate& candidate, AtomId atom) {
  return candidate.is_node() ? is_node_of(space, candidate.type, candidate.name())(atom)
                             : is_link_of(space, candidate.type, candidate.children())(atom);
}

std::uint8_t listed_in(Tier tier) { return static_cast<std::uint8_t>(Record::listed << index_of(tier)); }

/// The link that an entry of an incoming list is, or none if the entry is wide.
AtomId narrow_link(std::uint32_t entry) { return AtomId{entry < layout::wide_entry ? entry : 0}; }

void push_entry(std::atomic<std::uint32_t>& head, std::uint32_t entry, std::uint32_t& next) {
  std::uint32_t first = head.load(std::memory_order_relaxed);
  do {
    next = first;
  } while (!head.compare_exchange_weak(first, entry, std::memory_order_acq_rel, std::memory_order_relaxed));
}

Writer* claim_writer(std::atomic<Writer*>& newest) {
  for (Writer* writer = newest.load(std::memory_order_acquire); writer != nullptr; writer = writer->older) {
    if (!writer->busy.load(std::memory_order_relaxed) &&
        !writer->busy.exchange(true, std::memory_order_acquire)) {
      return writer;
    }
  }
  auto* writer = new Writer;
  writer->older = newest.load();
  while (!newest.compare_exchange_weak(writer->older, writer)) {
  }
  return writer;
}

}  // namespace

AtomSpace::AtomSpace(double k) : k_(k), parts_(std::make_unique<Parts>()) {
  if (!(k > 0) || !std::isfinite(k)) throw Error(Error::Kind::Usage, "k must be a positive number");
  records_.reach(index_of(AtomId::none));
}

AtomSpace::~AtomSpace() {
  for (const Writer* writer = newest_writer_.load(); writer != nullptr;)
    delete std::exchange(writer, writer->older);
}

Type AtomSpace::add_type(std::string_view name) { return parts_->types.add(name); }
std::optional<Type> AtomSpace::find_type(std::string_view name) const { return parts_->types.find(name); }
std::string_view AtomSpace::type_name(Type type) const { return parts_->types[type].name; }
bool AtomSpace::is_unordered(Type type) const { return parts_->types[type].unordered; }
std::size_t AtomSpace::type_limit() const { return parts_->types.limit(); }

AtomId AtomSpace::add_node(Type type, std::string_view name, Tier tier) {
  return Inserter(*this, tier).add_node(type, name);
}

AtomId AtomSpace::add_link(Type type, std::span<const AtomId> children, Tier tier) {
  return Inserter(*this, tier).add_link(type, children);
}

AtomId AtomSpace::find_node(Type type, std::string_view name) const {
  return parts_->atoms.find(node_hash(parts_->types[type].hash, name), is_node_of(*this, type, name));
}

AtomId AtomSpace::find_link(Type type, std::span<const AtomId> children) const {
  return with_stored_order(*this, parts_->types[type], children, [&](auto stored, std::uint64_t hash) {
    return parts_->atoms.find(hash, is_link_of(*this, type, stored));
  });
}

void AtomSpace::reserve(std::size_t atoms) { parts_->atoms.reserve(std::min(atoms, limits::atoms)); }

std::size_t AtomSpace::count_of_type(Type type) const {
  std::size_t count = 0;
  for (const Writer* writer = newest_writer_.load(std::memory_order_acquire); writer != nullptr;
       writer = writer->older) {
    if (const auto* list = writer->types.find(index_of(type)))
      count += list->size.load(std::memory_order_relaxed);
  }
  return count;
}

std::size_t AtomSpace::size() const {
  std::size_t count = 0;
  for (std::size_t type = 0; type < type_limit(); ++type) count += count_of_type(static_cast<Type>(type));
  return count;
}

/// It also unlinks retracted links from the front of the list, or every later walk would have to pass them.
/// The newest links stand there, and those are the ones most often retracted, as assumptions are.
bool AtomSpace::is_held(AtomId atom, Side side) {
  layout::Incoming* lists = incoming_[index_of(Tier::Stated)].find(index_of(atom));
  if (lists == nullptr) return false;
  std::atomic<std::uint32_t>& head = lists->head[index_of(side)];
  for (AtomId link = narrow_link(head); link != AtomId::none && tier(link) == Tier::Derived;
       link = narrow_link(head)) {
    head.store(incoming_[index_of(Tier::Stated)][index_of(link)].next[index_of(side)],
               std::memory_order_release);
    parts_->unlisted.reach(index_of(link)) |= static_cast<std::uint8_t>(1U << index_of(side));
  }
  return !incoming(atom, side, Tier::Stated).empty();
}

void AtomSpace::demote(std::vector<AtomId> atoms) {
  Inserter inserter(*this, Tier::Derived);
  // Level by level from the top, so that a hub's incoming list is searched once a level, not once a link.
  while (!atoms.empty()) {
    std::vector<AtomId> parts;
    for (const AtomId atom : atoms) {
      if (tier(atom) == Tier::Derived || has_statements(atom) || is_held(atom, Side::First) ||
          is_held(atom, Side::Later) || is_in_rows(atom)) {
        continue;
      }
      if (!record(atom).has(listed_in(Tier::Derived))) inserter.list_incoming(atom, Tier::Derived);
      record(atom).flags.fetch_or(listed_in(Tier::Derived));
      record(atom).flags.fetch_and(static_cast<std::uint8_t>(~Record::stated));
      parts.insert(parts.end(), children(atom).begin(), children(atom).end());
    }
    std::sort(parts.begin(), parts.end());
    parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
    atoms = std::move(parts);
  }
}

AtomSpace::Inserter::Inserter(AtomSpace& space, Tier tier)
    : space_(&space), writer_(claim_writer(space.newest_writer_)), tier_(tier) {}

AtomSpace::Inserter::Inserter(Inserter&& other) noexcept
    : space_(other.space_), writer_(std::exchange(other.writer_, nullptr)), tier_(other.tier_) {}

AtomSpace::Inserter::~Inserter() {
  if (writer_ != nullptr) writer_->busy.store(false, std::memory_order_release);
}

AtomId AtomSpace::Inserter::add_node(Type type, std::string_view name) {
  if (name.size() > limits::name_bytes) {
    throw Error(Error::Kind::Limit, "a name is longer than " + std::to_string(limits::name_bytes) + " bytes");
  }
  return intern({.hash = node_hash(space_->parts_->types[type].hash, name),
                 .content = name.data(),
                 .size = static_cast<std::uint32_t>(name.size()),
                 .type = type,
                 .variables = type == Type::Variable,
                 .tier = tier_});
}

AtomId AtomSpace::Inserter::add_link(Type type, std::span<const AtomId> children) {
  if (children.size() > limits::arity) {
    throw Error(Error::Kind::Limit, "a link has more than " + std::to_string(limits::arity) + " members");
  }
  unsigned deepest = 0;
  bool variables = false;
  for (const AtomId child : children) {
    const Record& part = space_->record(child);
    deepest = std::max<unsigned>(deepest, part.height);
    variables = variables || part.has(Record::variables);
    if (tier_ == Tier::Stated && !part.has(Record::stated)) promote(child);
  }
  return with_stored_order(*space_, space_->parts_->types[type], children,
                           [&](auto stored, std::uint64_t hash) {
                             return intern({.hash = hash,
                                            .content = stored.data(),
                                            .size = static_cast<std::uint32_t>(stored.size()),
                                            .type = type,
                                            .height = static_cast<std::uint16_t>(deepest + 1),
                                            .variables = variables,
                                            .tier = tier_});
                           });
}

void AtomSpace::Inserter::add_links(Type type, const AtomId* rows, std::size_t arity, std::size_t stride,
                                    std::span<AtomId> atoms) {
  constexpr std::size_t ahead = 16;
  for (std::size_t row = 0; row < atoms.size(); ++row) {
    if (row + ahead < atoms.size()) prefetch_link(type, {rows + (row + ahead) * stride, arity});
    atoms[row] = add_link(type, {rows + row * stride, arity});
  }
}

void AtomSpace::Inserter::add_facts(AtomId predicate, const AtomId* rows, std::size_t arity,
                                    std::size_t stride, std::span<AtomId> atoms) {
  add_links(Type::List, rows, arity, stride, atoms);
  AtomList pairs;
  for (const AtomId list : atoms) pairs.insert(pairs.end(), {predicate, list});
  add_links(Type::Evaluation, pairs.data(), 2, 2, atoms);
}

void AtomSpace::Inserter::prefetch_node(Type type, std::string_view name) const {
  space_->parts_->atoms.prefetch(node_hash(space_->parts_->types[type].hash, name));
}

void AtomSpace::Inserter::prefetch_link(Type type, std::span<const AtomId> children) const {
  with_stored_order(*space_, space_->parts_->types[type], children, [&](auto /*stored*/, std::uint64_t hash) {
    space_->parts_->atoms.prefetch_for_adding(hash);
  });
  for (const AtomId child : children)
    prefetch_to_write(space_->incoming_[index_of(tier_)].find(index_of(child)));
}

AtomId AtomSpace::Inserter::intern(const Candidate& candidate) {
  const auto matches = [&](AtomId known) { return is_atom_of(*space_, candidate, known); };
  const AtomId atom = space_->parts_->atoms.find_or_add(candidate.hash, matches, [&] {
    const AtomId fresh = create(candidate);
    list_incoming(fresh, candidate.tier);
    return fresh;
  });
  if (candidate.tier == Tier::Stated && space_->tier(atom) != Tier::Stated) promote(atom);
  return atom;
}

// Each step runs over the whole group and fetches what the next one needs. That also keeps the atomic steps
// apart from the plain writes, for all of which each of them would wait.
void AtomSpace::Inserter::intern(std::span<const Candidate> candidates, std::span<AtomId> atoms,
                                 std::span<const Candidate> next) {
  using Positions = boost::container::static_vector<std::uint8_t, Candidate::group_size>;
  Positions fresh;
  Positions others;
  std::array<InternTable::Booking, Candidate::group_size> bookings;
  InternTable& table = space_->parts_->atoms;
  const auto likely = [](AtomId /*atom*/) { return true; };
  for (std::size_t at = 0; at < candidates.size(); ++at) {
    atoms[at] = table.find_or_book(candidates[at].hash, likely, bookings[at]);
    (bookings[at] ? fresh : others).push_back(static_cast<std::uint8_t>(at));
    space_->prefetch(atoms[at]);
    if (at >= next.size()) continue;
    // Most nodes of a text are there already, and all threads want to read their slots.
    next[at].is_node() ? table.prefetch(next[at].hash) : table.prefetch_for_adding(next[at].hash);
  }
  for (const std::size_t at : fresh) {
    const Candidate& candidate = candidates[at];
    atoms[at] = create(candidate);
    if (candidate.is_node()) continue;
    const Column<layout::Incoming>& lists = space_->incoming_[index_of(candidate.tier)];
    prefetch_to_write(lists.find(index_of(atoms[at])));
    for (const AtomId child : candidate.children()) prefetch_to_write(lists.find(index_of(child)));
  }
  for (const std::size_t at : others) {
    if (!space_->is_node(atoms[at])) continue;
    // Comparing reads a whole vector, even of a short name.
    const std::uint32_t* name = space_->record(atoms[at]).pool;
    prefetch_to_read(name);
    prefetch_to_read(name + 8);
  }
  for (const std::size_t at : fresh) {
    if (!candidates[at].is_node()) list_incoming(atoms[at], candidates[at].tier);
  }
  for (const std::size_t at : fresh) bookings[at].fill(atoms[at]);

  // No booking is held now, so these may wait.
  for (const std::size_t at : others) {
    const Candidate& candidate = candidates[at];
    if (!is_atom_of(*space_, candidate, atoms[at]) || space_->tier(atoms[at]) > candidate.tier)
      atoms[at] = intern(candidate);
  }
}

AtomId AtomSpace::Inserter::create(const Candidate& candidate) {
  const AtomId atom{take_position(writer_->ids, space_->id_limit_, space_->records_, space_->next_of_type_)};
  write_record(space_->record(atom), candidate);
  list_by_type(candidate.type, atom, atom, 1);
  return atom;
}

void AtomSpace::Inserter::write_record(Record& record, const Candidate& candidate) {
  record.hash = candidate.hash;
  record.height = static_cast<std::uint8_t>(std::min<unsigned>(candidate.height, 255));
  unsigned flags =
      (candidate.tier == Tier::Stated ? Record::stated : 0U) | (candidate.variables ? Record::variables : 0U);
  if (candidate.is_node()) {
    flags |= Record::node;
    record.pool = pool_copy(candidate.size, std::as_bytes(std::span(candidate.name())));
  } else {
    flags |= listed_in(candidate.tier) | std::min<unsigned>(candidate.size, Record::pooled);
    if (candidate.size >= Record::pooled) {
      record.pool = pool_copy(candidate.size, std::as_bytes(candidate.children()));
    } else if (candidate.size > 0) {
      record.pair = {candidate.children().front(), candidate.children().back()};
    }
  }
  record.flags.store(static_cast<std::uint8_t>(flags), std::memory_order_relaxed);
  record.type.store(candidate.type, std::memory_order_release);
}

void AtomSpace::Inserter::list_by_type(Type type, AtomId head, AtomId tail, std::uint32_t size) {
  layout::TypeList& list = writer_->types.reach(index_of(type));
  space_->next_of_type_[index_of(tail)] = list.head.load(std::memory_order_relaxed);
  list.head.store(head, std::memory_order_release);
  list.size.store(list.size.load(std::memory_order_relaxed) + size, std::memory_order_relaxed);
}

const std::uint32_t* AtomSpace::Inserter::pool_copy(std::size_t length, std::span<const std::byte> bytes) {
  const std::size_t words = 1 + (bytes.size() + 3) / 4;
  if (words > writer_->pool.size()) {
    writer_->pool_words = std::clamp<std::size_t>(2 * writer_->pool_words, 256, 16384);
    writer_->pool = space_->parts_->pool.allocate(std::max(words, writer_->pool_words));
  }
  std::uint32_t* copy = writer_->pool.data();
  writer_->pool = writer_->pool.subspan(words);
  *copy = static_cast<std::uint32_t>(length);
  if (!bytes.empty()) std::memcpy(copy + 1, bytes.data(), bytes.size());
  return copy;
}

void AtomSpace::Inserter::list_incoming(AtomId link, Tier tier) {
  const std::span<const AtomId> children = space_->children(link);
  if (children.empty()) return;
  Column<layout::Incoming>& lists = space_->incoming_[index_of(tier)];
  layout::Incoming& own = lists.reach(index_of(link));
  for (std::size_t side = 0; side < std::min<std::size_t>(children.size(), 2); ++side) {
    push_entry(lists.reach(index_of(children[side])).head[side], static_cast<std::uint32_t>(link),
               own.next[side]);
  }
  if (children.size() <= 2) return;

  AtomList rest(children.begin() + 2, children.end());
  std::sort(rest.begin(), rest.end());
  rest.erase(std::unique(rest.begin(), rest.end()), rest.end());
  for (const AtomId child : rest) {
    if (child == children[1]) continue;
    const std::uint32_t index =
        take_position(writer_->wide_entries, space_->parts_->wide_entry_limit, space_->wide_entries_);
    layout::WideEntry& entry = space_->wide_entries_[index];
    entry.link = link;
    push_entry(lists.reach(index_of(child)).head[index_of(Side::Later)], layout::wide_entry + index,
               entry.next);
  }
}

void AtomSpace::Inserter::promote(AtomId atom) {
  for (AtomList pending{atom}; !pending.empty();) {
    const AtomId next = pending.back();
    pending.pop_back();
    Record& record = space_->record(next);
    if (record.has(Record::stated)) continue;
    // Of the threads that promote one link at once, only the first lists it.
    if ((record.flags.fetch_or(listed_in(Tier::Stated)) & listed_in(Tier::Stated)) == 0) {
      list_incoming(next, Tier::Stated);
    } else if (std::atomic<std::uint8_t>* unlisted = space_->parts_->unlisted.find(index_of(next))) {
      Column<layout::Incoming>& lists = space_->incoming_[index_of(Tier::Stated)];
      for (unsigned sides = unlisted->exchange(0); sides != 0; sides &= sides - 1) {
        const int side = std::countr_zero(sides);
        push_entry(lists[index_of(record.children()[side])].head[side], static_cast<std::uint32_t>(next),
                   lists[index_of(next)].next[side]);
      }
    }
    record.flags.fetch_or(Record::stated);
    pending.insert(pending.end(), record.children().begin(), record.children().end());
  }
}

}  // namespace credence
