#include "search/goals.hpp"

#include <algorithm>

#include "credence/atomspace/hash.hpp"
#include "credence/atomspace/match.hpp"

namespace credence {
namespace {

AtomId stated_instance(const AtomSpace& space, const Cell* pattern, const Bindings& bindings) {
  const AtomId atom =
      pattern->is_ground(bindings.bound) ? find_instance(space, pattern, bindings) : AtomId::none;
  const bool is_named = pattern->kind != Cell::Kind::Link;
  return atom != AtomId::none && (is_named || space.tier(atom) == Tier::Stated) ? atom : AtomId::none;
}

void append_link(const AtomSpace& space, const Cell* link, const Bindings& bindings, Pattern& goal) {
  const std::size_t start = goal.begin_link(link->type, link->is_unordered);
  for (const Cell* child = link->first_child(); child != link->next(); child = child->next()) {
    if (const AtomId atom = stated_instance(space, child, bindings); atom != AtomId::none) {
      goal.add_constant(space, atom);
    } else if (child->kind == Cell::Kind::Link) {
      append_link(space, child, bindings, goal);
    } else {
      goal.add_anything();
    }
  }
  goal.end_link(start, link->is_open);
}

/// The atom that a part of a goal spells out from stated terms, or none. What is built on such an atom is not
/// made in turn, so goals cannot grow without end.
AtomId spelled_term(AtomSpace& space, const Cell* part) {
  if (part->kind == Cell::Kind::Constant) return part->atom();
  const auto is_built = [&](const Cell& cell) {
    return cell.kind == Cell::Kind::Constant && !space.is_node(cell.atom()) &&
           space.tier(cell.atom()) != Tier::Stated;
  };
  if (!part->is_ground(0) || std::any_of(part, part->next(), is_built)) return AtomId::none;
  AtomSpace::Inserter inserter(space, Tier::Derived);
  return add_instance(inserter, part, {});
}

void bind_children(AtomSpace& space, const Cell* child, const Cell* end, const Cell* goal, Bindings& bindings,
                   const std::function<void()>& then) {
  if (child == end) return then();
  const auto rest = [&] { bind_children(space, child->next(), end, goal->next(), bindings, then); };
  bind_to_goal(space, child, goal, bindings, std::cref(rest));
}

}  // namespace

void make_goal(const AtomSpace& space, AtomId atom, Pattern& goal) {
  goal.clear();
  // A link is spelled out, so that it is the same goal before and after the link exists.
  if (space.is_node(atom) || space.is_unordered(space.type(atom))) return goal.add_constant(space, atom);
  const std::size_t link = goal.begin_link(space.type(atom), false);
  for (const AtomId child : space.children(atom)) goal.add_constant(space, child);
  goal.end_link(link);
}

void make_goal(const AtomSpace& space, const Cell* pattern, const Bindings& bindings, Pattern& goal) {
  goal.clear();
  if (pattern->kind == Cell::Kind::Link) return append_link(space, pattern, bindings, goal);
  const AtomId atom = stated_instance(space, pattern, bindings);
  return atom != AtomId::none ? make_goal(space, atom, goal) : goal.add_anything();
}

std::uint64_t hash_of(const Pattern& goal) {
  std::uint64_t hash = 0;
  for (const Cell& cell : goal.cells()) hash = mix_hash(hash, index_of(cell.type) << 32U | cell.value);
  return hash;
}

bool spells_out(const Cell* goal, const Cell* conclusion) {
  const bool are_links = goal->kind == Cell::Kind::Link && conclusion->kind == Cell::Kind::Link;
  if (!are_links || goal->arity() != conclusion->arity()) return true;
  const Cell* asked = goal->first_child();
  for (const Cell* part = conclusion->first_child(); part != conclusion->next(); part = part->next()) {
    if (part->kind == Cell::Kind::Link && asked->kind == Cell::Kind::Anything) return false;
    asked = asked->next();
  }
  return true;
}

void bind_to_goal(AtomSpace& space, const Cell* conclusion, const Cell* goal, Bindings& bindings,
                  const std::function<void()>& then) {
  if (goal->kind == Cell::Kind::Anything) return then();
  if (conclusion->kind == Cell::Kind::Constant) {
    if (matches(space, goal, conclusion->atom())) then();
    return;
  }
  if (goal->kind == Cell::Kind::Constant || conclusion->kind == Cell::Kind::Variable) {
    const AtomId atom = spelled_term(space, goal);
    if (atom == AtomId::none) return then();
    unify(space, conclusion, atom, bindings, [&] {
      then();
      return true;
    });
    return;
  }
  if (conclusion->type != goal->type) return;
  if (goal->is_open) return then();
  if (conclusion->arity() != goal->arity()) return;
  if (goal->is_unordered && goal->arity() > 2) return then();
  bind_children(space, conclusion->first_child(), conclusion->next(), goal->first_child(), bindings, then);
  if (goal->is_unordered && goal->arity() == 2) {
    const auto other = [&] {
      bind_to_goal(space, conclusion->first_child()->next(), goal->first_child(), bindings, then);
    };
    bind_to_goal(space, conclusion->first_child(), goal->first_child()->next(), bindings, std::cref(other));
  }
}

}  // namespace credence
