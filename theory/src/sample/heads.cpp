#include "sample/heads.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "credence/atomspace/suggest.hpp"
#include "tuning.hpp"

namespace credence::theory {
namespace {

/// Sorted.
std::vector<Entity> unary_predicates(const Facts& facts) {
  std::set<Entity> predicates;
  if (const std::optional<std::uint32_t> relation = facts.find(unary_relation)) {
    for (const Fact& fact : facts.of(*relation)) predicates.insert(fact.ends[Object]);
  }
  return {predicates.begin(), predicates.end()};
}

/// The commonest kinds of fact that the subjects have, beside those of the head.
std::vector<Test> roles_of(const LinkedFacts& base, const Head& head, std::span<const Entity> subjects) {
  std::map<Step, std::size_t> holders;
  for (const Entity subject : subjects) {
    std::set<Step> steps;
    for (const LinkedFacts::Link link : base.links(subject)) {
      const bool is_own = link.step == step_of(head.relation, Subject) &&
                          std::ranges::binary_search(head.values, link.target);
      if (!is_own) steps.insert(link.step);
    }
    for (const Step step : steps) ++holders[step];
  }
  std::vector<Test> roles;
  for (const auto& entry : holders) roles.push_back({entry.first});
  std::ranges::stable_sort(roles, std::greater(), [&](const Test& role) { return holders[role.step]; });
  roles.resize(std::min(roles.size(), tuning::most_roles));
  return roles;
}

Head predicate_head(const LinkedFacts& base, std::size_t relation, Entity predicate) {
  Head head{Head::Kind::Holders, relation, {predicate}};
  std::vector<Entity> subjects;
  for (const Edge& edge : base.graph().edges(predicate, step_of(relation, Object))) {
    subjects.push_back(edge.target);
    head.has_denials = head.has_denials || edge.strength < 0.5F;
  }
  head.facts = subjects.size();
  head.subjects = roles_of(base, head, subjects);
  return head;
}

/// Empty unless the relation is a function onto a few values, nearly all of which have been seen.
std::optional<Head> attribute_head(const LinkedFacts& base, std::size_t relation) {
  std::map<Entity, std::size_t> holders;
  std::vector<Entity> subjects;
  std::size_t facts = 0;
  for (const Fact& fact : base.facts().of(relation)) {
    if (fact.strength == 0) continue;
    if (fact.strength < 1) return std::nullopt;
    ++holders[fact.ends[Object]];
    ++facts;
    if (subjects.empty() || subjects.back() != fact.ends[Subject]) subjects.push_back(fact.ends[Subject]);
  }
  const auto share = [&](std::size_t count) {
    return static_cast<double>(count) / static_cast<double>(facts);
  };
  // By Good and Turing, the values that were seen once tell how likely the next is to be new.
  const std::size_t seen_once =
      std::ranges::count_if(holders, [](const auto& entry) { return entry.second == 1; });
  if (holders.size() < 2 || holders.size() > tuning::most_values ||
      facts < tuning::least_facts_per_value * holders.size() ||
      share(facts - subjects.size()) > tuning::most_second_values ||
      share(seen_once) > tuning::most_new_values)
    return std::nullopt;
  Head head{.kind = Head::Kind::Values, .relation = relation, .facts = facts};
  for (const auto& entry : holders) head.values.push_back(entry.first);
  head.subjects = roles_of(base, head, subjects);
  return head.subjects.empty() ? std::nullopt : std::optional(head);
}

}  // namespace

Selection::Selection(const AtomSpace& space, const Facts& facts, std::span<const std::string> names) {
  std::vector<std::string> known;
  for (const Relation relation : facts.relations()) known.emplace_back(name_of(space, relation));
  const std::vector<Entity> unary = unary_predicates(facts);
  for (const Entity predicate : unary) known.emplace_back(space.name(facts.entities()[predicate]));
  for (const std::string& name : names) {
    bool is_known = false;
    for (std::size_t place = 0; place < known.size(); ++place) {
      const bool is_relation = place < facts.relations().size();
      if (name != known[place] && name != known[place] + (is_relation ? "/2" : "/1")) continue;
      is_known = true;
      is_relation ? relations.push_back(place)
                  : predicates.push_back(unary[place - facts.relations().size()]);
    }
    if (!is_known)
      throw Error(Error::Kind::Usage, fmt::format("no fact of one or two arguments has the relation '{}'{}",
                                                  name, did_you_mean(name, known)));
  }
}

std::vector<Head> choose_heads(const LinkedFacts& base, const Selection& wanted, const Selection& excluded) {
  const Facts& facts = base.facts();
  std::vector<Head> heads;
  for (std::size_t relation = 0; relation < facts.relations().size(); ++relation) {
    const bool is_wanted =
        wanted.is_empty() ? !excluded.has_relation(relation) : wanted.has_relation(relation);
    if (facts.relations()[relation] == unary_relation) {
      const std::vector<Entity> predicates = unary_predicates(facts);
      const bool are_few = predicates.size() <= tuning::most_separate_predicates;
      for (const Entity predicate : predicates) {
        if (wanted.has_predicate(predicate) || (is_wanted && are_few && !excluded.has_predicate(predicate)))
          heads.push_back(predicate_head(base, relation, predicate));
      }
      if (are_few || !is_wanted) continue;
    } else if (!is_wanted) {
      continue;
    } else if (const std::optional<Head> attribute = attribute_head(base, relation)) {
      heads.insert(heads.end(), 2, *attribute);
      heads.back().kind = Head::Kind::Holders;
      continue;
    }
    const auto count =
        std::ranges::count_if(facts.of(relation), [&](const Fact& fact) { return base.can_hide(fact); });
    heads.push_back({.relation = relation, .facts = static_cast<std::size_t>(count)});
  }
  // Largest first, so that the threads finish together.
  std::ranges::stable_sort(heads, std::greater(), &Head::facts);
  return heads;
}

}  // namespace credence::theory
