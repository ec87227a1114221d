// Matching a conjunction of patterns. Rules and questions, forward and backward, all go through here.
#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "credence/atomspace/match.hpp"

namespace credence {

struct Conjunct {
  Pattern pattern;
  Tier deepest = Tier::Stated;
  std::uint32_t breadth = 0;  ///< about how many atoms match while no variable is bound
};

/// The number of stated atoms that the indexes offer for a pattern, counted up to a few thousand.
[[nodiscard]] std::uint32_t breadth_of(const AtomSpace& space, const Pattern& pattern);

/// What matching a term next would cost, in no unit: a test, a walk from a bound atom, or a scan.
[[nodiscard]] inline std::uint64_t cost_of(const Conjunct& term, VariableSet bound) {
  const Cell* root = term.pattern.root();
  if (root->is_ground(bound)) return root->kind == Cell::Kind::Link ? 1 : 0;
  if (root->kind != Cell::Kind::Link) return ~std::uint64_t{0} - 1;
  if ((root->variables & bound) == 0) return 2 + std::uint64_t{4} * term.breadth;
  return 1 + std::popcount(root->variables & ~bound) + (root->is_open ? 1 : 0);
}

/// A depth-first join, for one thread, that always takes the cheapest remaining term. Its visitor has:
///   bool tick()                 called for each candidate; false ends the join
///   bool allows(bindings)       whether a partial match may go on
///   bool admits(term, atom)     whether a matching atom may serve for a term
///   bool defers(term, join)     true if the visitor will supply the term's atoms later, through `offer`
///   bool found(join)            a whole match; false ends the join
template <class Visitor>
class Join {
 public:
  /// With `in_content_order`, the order of matches does not depend on how the atoms were added.
  Join(const AtomSpace& space, Visitor& visitor, Sieve& sieve, bool in_content_order = false)
      : space_(space), visitor_(visitor), sieve_(sieve), in_content_order_(in_content_order) {}

  void start(std::span<const Conjunct> terms, Tier deepest = Tier::Derived) {
    terms_ = terms;
    deepest_ = deepest;
    bindings.bound = 0;
    matched.assign(terms.size(), AtomId::none);
  }

  /// Finds every way to complete the match.
  bool extend() {
    const std::size_t term = cheapest_term();
    if (term == terms_.size()) return visitor_.found(*this);
    if (visitor_.defers(term, *this)) return true;
    const AccessPath path(space_, terms_[term].pattern.root(), bindings,
                          std::min(deepest_, terms_[term].deepest));
    return path.each(sieve_, in_content_order_,
                     [&](AtomId atom) { return visitor_.tick() && offer(term, atom); });
  }

  /// The same, with `atom` for that term.
  bool offer(std::size_t term, AtomId atom) {
    return unify(space_, terms_[term].pattern.root(), atom, bindings, [&] {
      if (!visitor_.allows(bindings) || !visitor_.admits(term, atom)) return true;
      matched[term] = atom;
      const bool go_on = extend();
      matched[term] = AtomId::none;
      return go_on;
    });
  }

  Bindings bindings;
  std::vector<AtomId> matched;  ///< by term

 private:
  [[nodiscard]] std::size_t cheapest_term() const {
    std::size_t cheapest = terms_.size();
    std::uint64_t least = ~std::uint64_t{0};
    for (std::size_t term = 0; term < terms_.size() && least > 0; ++term) {
      if (matched[term] != AtomId::none) continue;
      if (const std::uint64_t cost = cost_of(terms_[term], bindings.bound); cost < least) {
        least = cost;
        cheapest = term;
      }
    }
    return cheapest;
  }

  const AtomSpace& space_;
  Visitor& visitor_;
  Sieve& sieve_;
  bool in_content_order_;
  std::span<const Conjunct> terms_;
  Tier deepest_ = Tier::Derived;
};

}  // namespace credence
