// Union-find over the told links of each family. After a change, a search from the classes that it touches
// gathers the links that have to be joined again.
#include "credence/rules/classes/class_sets.hpp"

#include <boost/property_map/property_map.hpp>
// It calls the functions of property maps, but does not include them.
#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <unordered_set>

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

AtomId without_not(const AtomSpace& space, AtomId term) {
  return space.type(term) == Type::Not && space.children(term).size() == 1 ? space.children(term)[0] : term;
}

/// The terms that a link leads from.
std::span<const AtomId> subjects_of(const AtomSpace& space, AtomId link) {
  const std::span<const AtomId> terms = space.children(link);
  return is_symmetric(space.type(link)) || terms.empty() ? terms : terms.first(1);
}

/// Calls `visit` with each asserted link of the family that holds the term or its Not on that side.
template <class Visit>
void for_each_link(const AtomSpace& space, Type family, AtomId term, Side side, const Visit& visit) {
  for (const AtomId holder : {term, space.find_link(Type::Not, std::array{term})}) {
    if (holder == AtomId::none) continue;
    for (const AtomId link : space.incoming(holder, side, Tier::Stated)) {
      if (family_of(space.type(link)) == family && space.has_evidence(link)) visit(link);
    }
  }
}

}  // namespace

/// Told links of one family, with their classes numbered as they were met.
struct ClassSets::Told {
  std::vector<AtomId> classes;
  std::vector<ToldLink> links;
  std::vector<AtomId> exits;
  std::unique_ptr<Column<ClassId>> numbers =
      std::make_unique<Column<ClassId>>(Fill::Sparse);  ///< by atom: one more than its number

  ClassId number_of(AtomId term) {
    ClassId& number = numbers->reach(index_of(term));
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
    for (const AtomId term : subjects_of(space, atom)) {
      if (is_class(space, term)) exits.push_back(term);
    }
  }
};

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
  const AtomId first = is_similarity ? terms[0] : without_not(space, terms[0]);
  const AtomId second = is_similarity ? terms[1] : without_not(space, terms[1]);
  if (first == second || !is_class(space, first) || !is_class(space, second)) return std::nullopt;
  const Measure measure = is_similarity       ? Measure::Similarity
                          : first == terms[0] ? Measure::Given
                                              : Measure::GivenNot;
  return ClassLink{family, first, second, measure, second != terms[1]};
}

ClassSets::ClassSets(const AtomSpace& space) : space_(space) {
  for (const auto& [family, similarity] : families) {
    Told told;
    for (const Type type : {family, similarity}) {
      for (const AtomId atom : space.atoms_of_type(type)) {
        if (space.has_evidence(atom)) told.add(space, atom);
      }
    }
    add_sets(family, std::move(told));
  }
  put_in_order();
}

void ClassSets::follow(std::span<const AtomId> changed) {
  for (const auto& [family, similarity] : families) {
    std::vector<AtomId> terms;
    for (const AtomId atom : changed) {
      if (space_.is_node(atom)) terms.push_back(atom);
      if (family_of(space_.type(atom)) != family) continue;
      for (const AtomId term : subjects_of(space_, atom)) terms.push_back(without_not(space_, term));
    }
    if (!terms.empty()) add_sets(family, dissolve(family, std::move(terms)));
  }
  put_in_order();
}

ClassSets::Told ClassSets::dissolve(Type family, std::vector<AtomId> terms) {
  std::unordered_set<AtomId> met;
  std::vector<AtomId> links;
  while (!terms.empty()) {
    const AtomId term = terms.back();
    terms.pop_back();
    if (!met.insert(term).second) continue;
    if (const std::optional<Place> place = find(family, term)) {
      Entry& entry = entries_[place->set];
      for (const Class& member : entry.set->classes()) {
        places_.erase(key_of(family, member.atom));
        terms.push_back(member.atom);
      }
      entry.set.reset();
      free_labels_.push_back(entry.label);
    }
    if (!is_class(space_, term)) continue;
    for (const Side side : {Side::First, Side::Later}) {
      for_each_link(space_, family, term, side, [&](AtomId atom) {
        const std::optional<ClassLink> link = as_class_link(space_, atom);
        if (link) terms.push_back(link->first == term ? link->second : link->first);
        // A class link is met from both ends.
        if (link ? link->first == term : side == Side::First || is_symmetric(space_.type(atom)))
          links.push_back(atom);
      });
    }
  }
  Told told;
  for (const AtomId link : links) told.add(space_, link);
  return told;
}

void ClassSets::add_sets(Type family, Told told) {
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
    if (set->cycles() > 0) add_set(family, std::move(set));
  }
  for (const AtomId exit : told.exits) {
    if (const std::optional<Place> place = find(family, exit)) entries_[place->set].is_exit[place->id] = true;
  }
}

void ClassSets::add_set(Type family, std::shared_ptr<const ClassSet> set) {
  if (free_labels_.empty()) {
    free_labels_.push_back(static_cast<std::uint32_t>(place_of_label_.size()));
    place_of_label_.emplace_back();
  }
  const std::uint32_t label = free_labels_.back();
  free_labels_.pop_back();
  place_of_label_[label] = static_cast<std::uint32_t>(entries_.size());
  const std::size_t size = set->classes().size();
  for (ClassId id = 0; id < size; ++id) places_[key_of(family, set->classes()[id].atom)] = {label, id};
  const bool has_similarities = std::ranges::any_of(
      set->links(), [](const ToldLink& link) { return link.pair.measure == Measure::Similarity; });
  entries_.push_back({std::move(set), family, std::vector<bool>(size), has_similarities, label});
}

void ClassSets::put_in_order() {
  std::erase_if(entries_, [](const Entry& entry) { return !entry.set; });
  std::ranges::sort(entries_, {}, [](const Entry& entry) {
    return std::pair(entry.family, entry.set->classes().front().key);
  });
  for (std::uint32_t place = 0; place < entries_.size(); ++place)
    place_of_label_[entries_[place].label] = place;
}

std::optional<Place> ClassSets::find(Type family, AtomId term) const {
  const auto found = places_.find(key_of(family, term));
  if (found == places_.end()) return std::nullopt;
  return Place{place_of_label_[found->second.set], found->second.id};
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

void ClassIndex::note_change(AtomId atom) {
  const auto may_be_class = [&](AtomId term) { return is_class(space_, without_not(space_, term)); };
  // A class that has just lost its base rate is a change of its own.
  const bool is_class_link = family_of(space_.type(atom)) != Type::none &&
                             std::ranges::any_of(subjects_of(space_, atom), may_be_class);
  if (sets_ && (space_.is_node(atom) || is_class_link)) changed_.push_back(atom);
}

std::shared_ptr<const ClassSets> ClassIndex::sets() {
  if (!sets_) sets_ = std::make_shared<ClassSets>(space_);
  if (changed_.empty()) return sets_;
  // A run that is still sampling may be reading them.
  std::shared_ptr<ClassSets> next = sets_.use_count() > 1 ? std::make_shared<ClassSets>(*sets_) : sets_;
  sets_.reset();
  next->follow(std::exchange(changed_, {}));
  return sets_ = std::move(next);
}

}  // namespace credence::classes
