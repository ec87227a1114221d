// Union-find over the told links of each family.
#include "credence/rules/classes/class_sets.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>

#include "credence/atomspace/column.hpp"
#include "credence/atomspace/content_order.hpp"
#include "credence/rules/feasibility.hpp"

namespace credence::classes {
namespace {

constexpr std::array<std::pair<Type, Type>, 3> families{{{Type::Inheritance, Type::Similarity},
                                                         {Type::Subset, Type::ExtensionalSimilarity},
                                                         {Type::Implication, Type::Equivalence}}};

std::uint64_t key_of(Type family, AtomId term) {
  return std::uint64_t{index_of(family)} << 32U | index_of(term);
}

/// The told links of one family, with their classes numbered as they were met.
struct Told {
  std::vector<AtomId> classes;
  std::vector<ToldLink> links;
  std::vector<AtomId> exits;
  Column<ClassId> numbers{Fill::Sparse};  ///< by atom: one more than its number

  Told(const AtomSpace& space, Type family) {
    for (const Type type : {family, similarity_of(family)}) {
      for (const AtomId atom : space.atoms_of_type(type)) {
        if (space.has_evidence(atom)) add(space, atom);
      }
    }
  }

  ClassId number_of(AtomId term) {
    ClassId& number = numbers.reach(index_of(term));
    if (number == 0) {
      classes.push_back(term);
      number = static_cast<ClassId>(classes.size());
    }
    return number - 1;
  }

  void add(const AtomSpace& space, AtomId atom) {
    if (const std::optional<ClassLink> link = as_class_link(space, atom)) {
      TruthValue value = space.evidence(atom);
      value.count = faded(value.count, admission_of(space, atom));
      if (!value.known()) return;
      if (link->is_complement) value.strength = 1 - value.strength;
      links.push_back(
          {{number_of(link->first), number_of(link->second), link->measure}, atom, value, space.hash(atom)});
      return;
    }
    const std::span<const AtomId> terms = space.children(atom);
    for (const AtomId term : is_symmetric(space.type(atom)) || terms.empty() ? terms : terms.first(1)) {
      if (is_class(space, term)) exits.push_back(term);
    }
  }
};

}  // namespace

Type family_of(Type link) {
  for (const auto& [conditional, symmetric] : families) {
    if (link == conditional || link == symmetric) return conditional;
  }
  return Type::none;
}

Type similarity_of(Type family) {
  return std::ranges::find(families, family, &std::pair<Type, Type>::first)->second;
}

std::optional<ClassLink> as_class_link(const AtomSpace& space, AtomId atom) {
  const Type family = family_of(space.type(atom));
  const std::span<const AtomId> terms = space.children(atom);
  if (family == Type::none || terms.size() != 2) return std::nullopt;
  const bool is_similarity = family != space.type(atom);
  const auto affirmed = [&](AtomId term) {
    const bool is_negation =
        !is_similarity && space.type(term) == Type::Not && space.children(term).size() == 1;
    return is_negation ? space.children(term)[0] : term;
  };
  const AtomId first = affirmed(terms[0]);
  const AtomId second = affirmed(terms[1]);
  if (first == second || !is_class(space, first) || !is_class(space, second)) return std::nullopt;
  const Measure measure = is_similarity       ? Measure::Similarity
                          : first == terms[0] ? Measure::Given
                                              : Measure::GivenNot;
  return ClassLink{family, first, second, measure, second != terms[1]};
}

ClassSets::ClassSets(const AtomSpace& space) : space_(space) {
  for (const auto& [family, similarity] : families) add_family(family);
}

void ClassSets::add_family(Type family) {
  Told told(space_, family);
  boost::disjoint_sets_with_storage<> joined(told.classes.size());
  std::vector<ClassId> on_cycles;
  for (const ToldLink& link : told.links) {
    if (joined.find_set(link.pair.first) == joined.find_set(link.pair.second))
      on_cycles.push_back(link.pair.first);
    joined.union_set(link.pair.first, link.pair.second);
  }
  if (on_cycles.empty()) return;

  struct Draft {
    std::vector<Class> classes;
    std::vector<ToldLink> links;
  };
  std::vector<bool> has_cycle(told.classes.size());
  for (const ClassId number : on_cycles) has_cycle[joined.find_set(number)] = true;
  std::vector<AtomId> terms;
  for (ClassId number = 0; number < told.classes.size(); ++number) {
    if (has_cycle[joined.find_set(number)]) terms.push_back(told.classes[number]);
  }
  sort_by_content(space_, terms);
  std::vector<Draft> drafts;
  std::unordered_map<std::size_t, std::size_t> draft_of_root;
  std::vector<ClassId> ids(told.classes.size());
  for (const AtomId term : terms) {
    const ClassId number = told.number_of(term);
    const auto [entry, is_new] = draft_of_root.try_emplace(joined.find_set(number), drafts.size());
    std::vector<Class>& classes = (is_new ? drafts.emplace_back() : drafts[entry->second]).classes;
    ids[number] = static_cast<ClassId>(classes.size());
    classes.push_back({term, space_.evidence(term), space_.hash(term)});
  }
  for (ToldLink link : told.links) {
    const std::size_t root = joined.find_set(link.pair.first);
    if (!has_cycle[root]) continue;
    link.pair = {ids[link.pair.first], ids[link.pair.second], link.pair.measure};
    drafts[draft_of_root.at(root)].links.push_back(link);
  }

  for (Draft& draft : drafts) {
    auto set = std::make_shared<const ClassSet>(std::move(draft.classes), std::move(draft.links));
    if (set->cycles() == 0) continue;
    for (ClassId id = 0; id < set->classes().size(); ++id)
      places_[key_of(family, set->classes()[id].atom)] = {static_cast<std::uint32_t>(entries_.size()), id};
    const bool has_similarities = std::ranges::any_of(
        set->links(), [](const ToldLink& link) { return link.pair.measure == Measure::Similarity; });
    entries_.push_back({set, family, std::vector<bool>(set->classes().size()), has_similarities});
  }
  for (const AtomId exit : told.exits) {
    if (const std::optional<Place> place = find(family, exit)) entries_[place->set].is_exit[place->id] = true;
  }
}

std::optional<Place> ClassSets::find(Type family, AtomId term) const {
  const auto found = places_.find(key_of(family, term));
  return found != places_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<LinkQuestion> ClassSets::read_link(AtomId atom) const {
  const std::optional<ClassLink> link = as_class_link(space_, atom);
  const std::optional<Place> first = link ? find(link->family, link->first) : std::nullopt;
  const std::optional<Place> second = first ? find(link->family, link->second) : std::nullopt;
  if (!link || !first || !second || first->set != second->set) return std::nullopt;
  const ClassSet& set = *entries_[first->set].set;
  const auto is_itself = [&](std::uint32_t told) { return set.links()[told].atom == atom; };
  if (space_.has_evidence(atom) && std::ranges::none_of(set.links_between(first->id, second->id), is_itself))
    return std::nullopt;
  return LinkQuestion{first->set, {first->id, second->id, link->measure}, link->is_complement};
}

}  // namespace credence::classes
