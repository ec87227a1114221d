// Matching one pattern: against one atom, and against the indexes.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <vector>

#include "credence/atomspace/pattern.hpp"
#include "credence/atomspace/sieve.hpp"

namespace credence {

/// For a pattern that does not branch. On failure it may leave variables bound.
[[nodiscard]] inline bool unify_once(const AtomSpace& space, const Cell* pattern, AtomId atom,
                                     Bindings& bindings) {
  switch (pattern->kind) {
    case Cell::Kind::Constant:
      return pattern->atom() == atom;
    case Cell::Kind::Anything:
      return true;
    case Cell::Kind::Variable:
      if (bindings.has(pattern->slot())) return bindings.values[pattern->slot()] == atom;
      bindings.bind(pattern->slot(), atom);
      return true;
    case Cell::Kind::Link:
      break;
  }
  const std::span<const AtomId> children = space.children(atom);
  if (space.type(atom) != pattern->type || children.size() != pattern->arity()) return false;
  const Cell* cell = pattern->first_child();
  for (const AtomId child : children) {
    if (!unify_once(space, cell, child, bindings)) return false;
    cell = cell->next();
  }
  return true;
}

bool unify_every_way(const AtomSpace& space, const Cell* pattern, AtomId atom, Bindings& bindings,
                     const std::function<bool()>& then);

/// Calls `then()` for each way in which `atom` matches, and restores the bindings. Here and below, a callback
/// returns whether to go on, and the function whether it came to the end.
template <class Then>
bool unify(const AtomSpace& space, const Cell* pattern, AtomId atom, Bindings& bindings, const Then& then) {
  if (pattern->branches) return unify_every_way(space, pattern, atom, bindings, std::cref(then));
  const VariableSet before = bindings.bound;
  const bool go_on = !unify_once(space, pattern, atom, bindings) || then();
  bindings.bound = before;
  return go_on;
}

[[nodiscard]] inline bool matches(const AtomSpace& space, const Cell* pattern, AtomId atom) {
  Bindings bindings;
  return !unify(space, pattern, atom, bindings, [] { return false; });
}

/// The cheapest way through the indexes to the atoms that may match a pattern: from the known part with the
/// fewest incoming links, up to the root.
class AccessPath {
 public:
  /// `deepest` says whether to look among derived atoms too.
  AccessPath(const AtomSpace& space, const Cell* pattern, const Bindings& bindings, Tier deepest);

  /// Visits every match, and some atoms that are none; under an unordered link, a few of them twice.
  /// `in_content_order` makes the order independent of how the atoms were added.
  template <class Visit>
  bool each(Sieve& sieve, bool in_content_order, const Visit& visit) const {
    if (in_content_order) return std::ranges::all_of(sorted(sieve), visit);
    return each_unsorted(sieve, visit);
  }

  /// The same for a path that is walked only once.
  template <class Visit>
  bool each(bool in_content_order, const Visit& visit) const {
    Sieve sieve;
    return each(sieve, in_content_order, visit);
  }

  /// All that `each` visits.
  [[nodiscard]] std::vector<AtomId> all(Sieve& sieve) const;

 private:
  enum class Kind : std::uint8_t { Nothing, Anchored, ByType, Everything };

  static constexpr std::uint32_t any_place = ~std::uint32_t{0};
  struct Step {
    Type type;
    std::uint32_t place;
  };
  struct Anchor {
    AtomId atom;
    std::uint32_t depth;
    std::array<Step, 4> steps;  ///< from the root down
  };
  struct Anchors;

  template <class Visit>
  bool each_unsorted(Sieve& sieve, const Visit& visit) const {
    if (kind_ == Kind::Nothing) return true;
    if (kind_ == Kind::Anchored) return climb(sieve, anchor_.atom, anchor_.depth, visit);
    const auto offer = [&](AtomId atom) { return space_.tier(atom) > deepest_ || visit(atom); };
    if (kind_ == Kind::ByType) return std::ranges::all_of(space_.atoms_of_type(type_), offer);
    for (std::uint32_t id = 1, limit = static_cast<std::uint32_t>(space_.id_limit()); id < limit; ++id) {
      if (space_.type(AtomId{id}) != Type::none && !offer(AtomId{id})) return false;
    }
    return true;
  }

  /// Calls `visit(side, tier)` for each incoming list in which the step may find links.
  template <class Visit>
  bool each_list(Step step, const Visit& visit) const {
    const auto on_side = [&](Side side) {
      return visit(side, Tier::Stated) && (deepest_ == Tier::Stated || visit(side, Tier::Derived));
    };
    if (step.place != any_place) return on_side(step.place == 0 ? Side::First : Side::Later);
    return on_side(Side::First) && on_side(Side::Later);
  }

  template <class Visit>
  bool climb(Sieve& sieve, AtomId atom, std::size_t depth, const Visit& visit) const {
    if (depth == 0) return visit(atom);
    const Step step = anchor_.steps[depth - 1];
    return each_list(step, [&](Side side, Tier tier) {
      return sieve.each(space_, {atom, step.type, side, tier}, [&](AtomId link) {
        const std::span<const AtomId> children = space_.children(link);
        const bool fits = step.place == any_place
                              ? side == Side::First || children[0] != atom
                              : step.place < children.size() && children[step.place] == atom;
        return !fits || (depth == 1 ? visit(link) : climb(sieve, link, depth - 1, visit));
      });
    });
  }

  [[nodiscard]] std::vector<AtomId> sorted(Sieve& sieve) const;
  bool find_anchors(const Cell* link, const Bindings& bindings, Anchor path, Anchors& anchors) const;
  [[nodiscard]] const Anchor& least_held(const Anchors& anchors) const;

  const AtomSpace& space_;
  Tier deepest_;
  Kind kind_ = Kind::Nothing;
  Type type_;
  Anchor anchor_{};
};

}  // namespace credence
