#include "credence/atomspace/match.hpp"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <vector>

#include "credence/atomspace/content_order.hpp"
#include "credence/atomspace/join.hpp"
#include "credence/atomspace/parallel.hpp"

namespace credence {
namespace {

/// Matches the children of one link pattern with those of one atom, by backtracking.
class ChildMatcher {
 public:
  ChildMatcher(const AtomSpace& space, const Cell* link, AtomId atom, Bindings& bindings,
               const std::function<bool()>& then)
      : space_(space), link_(link), children_(space.children(atom)), bindings_(bindings), then_(then) {}

  bool from(const Cell* cell) {
    if (cell == link_->next()) return then_();
    if (!link_->is_unordered) return take(cell, taken_.size());
    for (std::size_t place = 0; place < children_.size(); ++place) {
      if (is_taken(place)) continue;
      // Equal members lie side by side, and swapping them is no new way to match.
      if (place > 0 && children_[place] == children_[place - 1] && !is_taken(place - 1)) continue;
      if (!take(cell, place)) return false;
    }
    return true;
  }

 private:
  [[nodiscard]] bool is_taken(std::size_t place) const {
    return std::ranges::find(taken_, place) != taken_.end();
  }

  bool take(const Cell* cell, std::size_t place) {
    return unify(space_, cell, children_[place], bindings_, [&] {
      taken_.push_back(place);
      const bool go_on = from(cell->next());
      taken_.pop_back();
      return go_on;
    });
  }

  const AtomSpace& space_;
  const Cell* link_;
  std::span<const AtomId> children_;
  Bindings& bindings_;
  const std::function<bool()>& then_;
  boost::container::small_vector<std::size_t, 8> taken_;
};

/// For a type that fills much of the space, reading every record on all workers beats following its list.
std::vector<AtomId> scan_for_type(const AtomSpace& space, Type type, Tier deepest) {
  constexpr std::size_t ids_per_part = std::size_t{1} << 16U;
  const std::size_t limit = space.id_limit();
  std::vector<AtomId> atoms;
  reserve_dense(atoms, limit);
  atoms.resize(limit);
  parallel_each(limit, ids_per_part, [&](std::size_t id) {
    const auto atom = static_cast<AtomId>(id);
    if (space.type(atom) == type && space.tier(atom) <= deepest) atoms[id] = atom;
  });
  std::erase(atoms, AtomId::none);
  return atoms;
}

}  // namespace

bool unify_every_way(const AtomSpace& space, const Cell* pattern, AtomId atom, Bindings& bindings,
                     const std::function<bool()>& then) {
  const std::size_t arity = space.children(atom).size();
  if (space.type(atom) != pattern->type || arity < pattern->arity()) return true;
  if (arity > pattern->arity() && !pattern->is_open) return true;
  return ChildMatcher(space, pattern, atom, bindings, then).from(pattern->first_child());
}

struct AccessPath::Anchors {
  std::array<Anchor, 6> items;
  std::size_t size = 0;
};

AccessPath::AccessPath(const AtomSpace& space, const Cell* pattern, const Bindings& bindings, Tier deepest)
    : space_(space), deepest_(deepest), type_(pattern->type) {
  if (pattern->is_ground(bindings.bound)) {
    anchor_.atom = find_instance(space, pattern, bindings);
    if (anchor_.atom != AtomId::none) kind_ = Kind::Anchored;
  } else if (pattern->kind != Cell::Kind::Link) {
    kind_ = Kind::Everything;
  } else if (Anchors anchors; find_anchors(pattern, bindings, {}, anchors)) {
    kind_ = anchors.size > 0 ? Kind::Anchored : Kind::ByType;
    if (anchors.size > 0) anchor_ = least_held(anchors);
  }
}

std::vector<AtomId> AccessPath::all(Sieve& sieve) const {
  constexpr std::size_t most_ids_per_atom = 4;
  if (kind_ == Kind::ByType && most_ids_per_atom * space_.count_of_type(type_) > space_.id_limit()) {
    return scan_for_type(space_, type_, deepest_);
  }
  std::vector<AtomId> atoms;
  each_unsorted(sieve, [&](AtomId atom) {
    atoms.push_back(atom);
    return true;
  });
  return atoms;
}

std::vector<AtomId> AccessPath::sorted(Sieve& sieve) const {
  std::vector<AtomId> atoms = all(sieve);
  sort_by_content(space_, atoms);
  return atoms;
}

/// Returns false if a known part does not exist, so that nothing can match.
bool AccessPath::find_anchors(const Cell* link, const Bindings& bindings, Anchor path,
                              Anchors& anchors) const {
  if (path.depth == path.steps.size()) return true;
  Step& step = path.steps[path.depth++];
  std::uint32_t place = 0;
  for (const Cell* child = link->first_child(); child != link->next(); child = child->next(), ++place) {
    step = {link->type, link->is_unordered ? any_place : place};
    if (child->is_ground(bindings.bound)) {
      path.atom = find_instance(space_, child, bindings);
      if (path.atom == AtomId::none) return false;
      if (anchors.size < anchors.items.size()) anchors.items[anchors.size++] = path;
    } else if (child->kind == Cell::Kind::Link && !find_anchors(child, bindings, path, anchors)) {
      return false;
    }
  }
  return true;
}

/// The lists keep no lengths, so they race: that costs a few times the shortest. Later anchors go first,
/// since an argument is rarely held by as many links as its predicate.
const AccessPath::Anchor& AccessPath::least_held(const Anchors& anchors) const {
  if (anchors.size == 1) return anchors.items[0];
  for (std::size_t limit = 16;; limit *= 4) {
    for (std::size_t item = anchors.size; item-- > 0;) {
      const Anchor& anchor = anchors.items[item];
      std::size_t length = 0;
      const auto is_short = [&](Side side, Tier tier) {
        return std::ranges::all_of(space_.incoming(anchor.atom, side, tier),
                                   [&](AtomId) { return ++length < limit; });
      };
      if (each_list(anchor.steps[anchor.depth - 1], is_short)) return anchor;
    }
  }
}

std::uint32_t breadth_of(const AtomSpace& space, const Pattern& pattern) {
  constexpr std::uint32_t enough = 4096;
  if (pattern.root()->kind == Cell::Kind::Variable) return enough;
  std::uint32_t breadth = 0;
  AccessPath(space, pattern.root(), {}, Tier::Stated).each(false, [&](AtomId) { return ++breadth < enough; });
  return breadth;
}

}  // namespace credence
