// A told link ties one of the answer's classes to some third class. It bears on the answer as far as it
// departs from independence, in standard errors, times the correlation of that third class with the answer's
// others.
#include "reasons/kinship.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "credence/rules/formulas.hpp"
#include "reasons/facts.hpp"
#include "tuning.hpp"

namespace credence {
namespace {

void gather_terms(const AtomSpace& space, AtomId atom, std::vector<AtomId>& terms) {
  if (classes::is_class(space, atom) && std::ranges::count(terms, atom) == 0) terms.push_back(atom);
  for (const AtomId part : space.children(atom)) gather_terms(space, part, terms);
}

/// The classes that the atom names, and then those that its individual is stated to be in.
std::vector<AtomId> terms_behind(const AtomSpace& space, AtomId atom) {
  std::vector<AtomId> terms;
  gather_terms(space, atom, terms);
  if (terms.size() != 1) return terms;
  const bool is_predicate = space.type(atom) == Type::Evaluation;
  const AtomId individual = space.children(atom)[is_predicate ? 1 : 0];
  for (const AtomId fact :
       space.incoming(individual, is_predicate ? Side::Later : Side::First, Tier::Stated)) {
    if (space.type(fact) == space.type(atom) && space.has_evidence(fact)) gather_terms(space, fact, terms);
  }
  std::ranges::sort(std::span(terms).subspan(1), {}, [&](AtomId term) { return space.hash(term); });
  return terms;
}

/// How many standard errors the link lies from what independent classes would give.
double departure_of(const classes::ClassSet& set, const classes::ToldLink& link) {
  const double first = set.classes()[link.pair.first].rate.strength;
  const double second = set.classes()[link.pair.second].rate.strength;
  const double usual =
      link.pair.measure == classes::Measure::Similarity ? scalar::similarity_of(first, second) : second;
  const double gap = std::asin(std::sqrt(link.value.strength)) - std::asin(std::sqrt(usual));
  return 2 * std::abs(gap) / std::sqrt(1 / link.value.count + 1 / explained::greatest_survey);
}

template <class Item>
void keep_greatest(std::vector<std::pair<double, Item>>& scored, std::size_t most) {
  std::ranges::sort(scored, std::greater());
  scored.resize(std::min(scored.size(), most));
}

Explanation::Kinship kinship_in(const AtomSpace& space, const classes::ClassSet& set,
                                const classes::JointModel& model, std::span<const classes::ClassId> own) {
  Explanation::Kinship kinship{.classes = set.classes().size(), .told_links = set.links().size()};
  std::map<std::uint32_t, double> bearings;
  for (const classes::ClassId id : own) {
    for (const std::uint32_t place : set.links_of(id)) {
      const classes::ToldLink& link = set.links()[place];
      const classes::ClassId third = link.pair.other_than(id);
      // A link between two of the answer's own classes comes before all others.
      double bearing = std::ranges::count(own, third) > 0 ? certain : 0;
      for (const classes::ClassId other : own) {
        if (other != id)
          bearing = std::max(bearing, departure_of(set, link) * std::abs(model.correlation(third, other)));
      }
      bearings[place] = bearing;
    }
  }
  std::vector<std::pair<double, std::uint32_t>> links;
  for (const auto& [place, bearing] : bearings) links.emplace_back(bearing, place);
  keep_greatest(links, explained::ranked_facts);
  for (const auto& [bearing, place] : links)
    kinship.links.push_back(cited_fact_of(space, set.links()[place].atom));

  for (const classes::ClassId id : own.first(std::min(own.size(), explained::likened_classes))) {
    std::vector<std::pair<double, classes::ClassId>> alike;
    for (classes::ClassId other = 0; other < set.classes().size(); ++other) {
      if (other != id) alike.emplace_back(model.correlation(id, other), other);
    }
    keep_greatest(alike, explained::alike_classes);
    for (const auto& [correlation, other] : alike) {
      if (correlation > 0)
        kinship.alike.push_back({wording_of(space, set.classes()[id].atom),
                                 wording_of(space, set.classes()[other].atom), correlation});
    }
  }
  return kinship;
}

}  // namespace

std::optional<Explanation::Kinship> kinship_of(const classes::Models& models, AtomId atom) {
  const classes::ClassSets& sets = models.sets();
  const std::vector<AtomId> terms = terms_behind(sets.space(), atom);
  const Type own_family = classes::family_of(sets.space().type(atom));
  for (const Type family : {Type::Inheritance, Type::Subset, Type::Implication}) {
    if (terms.empty() || (own_family != Type::none && family != own_family)) continue;
    const std::optional<classes::Place> first = sets.find(family, terms.front());
    const classes::JointModel* model = first ? models.if_fitted(first->set) : nullptr;
    if (!first || model == nullptr) continue;
    std::vector<classes::ClassId> own;
    for (const AtomId term : terms) {
      if (const auto place = sets.find(family, term); place && place->set == first->set)
        own.push_back(place->id);
    }
    return kinship_in(sets.space(), *sets.all()[first->set].set, *model, own);
  }
  return std::nullopt;
}

}  // namespace credence
