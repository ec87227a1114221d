#include "credence/atomspace/lookahead.hpp"

#include <utility>

namespace credence {

std::optional<JoinKey> join_key_after(std::span<const Conjunct> terms, std::size_t term) {
  const Cell* matched = terms[term].pattern.root();
  if (matched->branches) return std::nullopt;
  const Conjunct* next = nullptr;
  for (const Conjunct& other : terms) {
    if (&other == &terms[term] || other.pattern.root()->is_ground(matched->variables)) continue;
    if (next == nullptr || cost_of(other, matched->variables) < cost_of(*next, matched->variables))
      next = &other;
  }
  if (next == nullptr) return std::nullopt;
  for (const Cell& link : next->pattern.cells()) {
    if (link.kind != Cell::Kind::Link) continue;
    for (const Cell* part = link.first_child(); part != link.next(); part = part->next()) {
      if (part->kind != Cell::Kind::Variable || !part->is_ground(matched->variables)) continue;
      return JoinKey{matched, part->slot(), part == link.first_child() ? Side::First : Side::Later};
    }
  }
  return std::nullopt;
}

void Lookahead::expect(const JoinKey& key, AtomId atom) {
  bindings_.bound = 0;
  if (size_ == capacity || !unify_once(space_, key.matched, atom, bindings_)) return;
  lists_[size_++] = {bindings_.values[key.slot], key.side};
  space_.prefetch_incoming(bindings_.values[key.slot]);
}

std::span<const AtomId> Lookahead::fetch() {
  std::size_t met = 0;
  for (std::size_t step = 0; step < links_per_list; ++step) {
    for (const auto& [atom, side] : std::span(lists_).first(std::exchange(size_, 0))) {
      const AtomId link = step == 0 ? space_.peek_first(atom, side) : space_.peek_next(atom, side);
      space_.prefetch(link);
      space_.prefetch_incoming(link);
      // Whether a list goes on cannot be predicted, so it is kept without a branch.
      lists_[size_] = {link, side};
      met_[met] = link;
      size_ += link != AtomId::none ? 1 : 0;
      met += link != AtomId::none ? 1 : 0;
    }
  }
  size_ = 0;
  return std::span(met_).first(met);
}

}  // namespace credence
