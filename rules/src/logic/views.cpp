#include "logic/views.hpp"

#include <algorithm>

namespace credence::logic {
namespace {

/// The relations whose atoms the view may hold, in an order fixed by content.
std::vector<Signature> members_of(const RuleSet& rules, const Signature& view) {
  const AtomSpace& space = rules.values().space();
  std::set<Signature> found;
  if (view.form == Signature::Form::AnyPredicate) {
    for (const AtomId predicate : space.atoms_of_type(Type::Predicate)) {
      if (space.tier(predicate) == Tier::Stated)
        found.insert({Signature::Form::Predicate, Type::Evaluation, predicate, view.arity - 1});
    }
  } else {
    for (std::uint32_t id = 1; id < space.id_limit(); ++id) {
      const AtomId atom{id};
      if (space.type(atom) == Type::none || space.tier(atom) != Tier::Stated) continue;
      if (!space.is_node(atom) || space.type(atom) == Type::Predicate || space.has_evidence(atom))
        found.insert(signature_of(space, atom));
    }
  }
  std::vector<Signature> members(found.begin(), found.end());
  std::ranges::sort(members, {}, [&](const Signature& one) {
    return std::tuple(one.head != AtomId::none ? space.hash(one.head) : 0, space.type_name(one.type),
                      one.arity, one.form);
  });
  return members;
}

/// The goal on `relation`, a view, for every atom of `member`.
Goal goal_on_view(RelationId relation, const Signature& view, const Signature& member) {
  const Term atom = general_term_of(member);
  if (view.form == Signature::Form::AnyAtom) return {.relation = relation, .arguments = {atom}};
  Terms arguments = atom.parts[1].parts;
  arguments.insert(arguments.begin(), atom.parts[0]);
  return {.relation = relation, .arguments = std::move(arguments)};
}

Goal goal_on_member(RuleSet& rules, const Signature& member) {
  return {.relation = rules.relation(member), .arguments = numbered_variables(member.arity)};
}

void add_copying_rule(RuleSet& rules, Goal from, Goal to, std::uint32_t variables) {
  rules.add({.relation = to.relation,
             .arguments = std::move(to.arguments),
             .body = {std::move(from)},
             .variable_count = variables});
}

}  // namespace

void write_through_views(RuleSet& rules, const std::map<Signature, RelationId>& written) {
  for (const auto& [view, relation] : written) {
    for (const Signature& member : members_of(rules, view)) {
      // An unordered link's one column would match any atom.
      if (member.form == Signature::Form::Unordered) continue;
      add_copying_rule(rules, goal_on_view(relation, view, member), goal_on_member(rules, member),
                       member.arity);
    }
  }
}

void read_through_views(RuleSet& rules, std::size_t first) {
  for (std::size_t id = first; id < rules.size(); ++id) {
    const auto relation = static_cast<RelationId>(id);
    const Signature view = rules[relation].signature;
    if (!view.is_view() || rules.find(view) != relation) continue;
    for (const Signature& member : members_of(rules, view))
      add_copying_rule(rules, goal_on_member(rules, member), goal_on_view(relation, view, member),
                       member.arity);
  }
}

}  // namespace credence::logic
