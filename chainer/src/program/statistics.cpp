#include "program/statistics.hpp"

#include <algorithm>
#include <utility>

#include "credence/atomspace/parallel.hpp"
#include "credence/atomspace/variables.hpp"
#include "credence/rules/feasibility.hpp"
#include "credence/rules/logic/reader.hpp"

namespace credence {
namespace {

bool holds_terms(Type type) {
  return is_conditional(type) || is_symmetric(type) || type == Type::And || type == Type::Or ||
         type == Type::Not;
}

bool is_malformed(const AtomSpace& space, AtomId link) {
  const std::size_t required = required_arity(space.type(link));
  if (required == 0 || space.children(link).size() == required) return false;
  const std::optional<Binder> binder = as_binder(space, link);
  return !binder || binder->body.size() != required;
}

}  // namespace

std::size_t required_arity(Type type) {
  if (type == Type::Not || type == Type::ForAll || type == Type::Exists) return 1;
  const bool is_binary = is_conditional(type) || is_symmetric(type) || type == Type::Member ||
                         type == Type::ImplicationScope || type == Type::Attraction ||
                         type == Type::Context || type == Type::IntensionalInheritance ||
                         type == Type::IntensionalSimilarity;
  return is_binary ? 2 : 0;
}

Surveyor::Tally::OfType& Surveyor::Tally::of(Type type) {
  if (index_of(type) >= types.size()) types.resize(index_of(type) + 1);
  return types[index_of(type)];
}

void Surveyor::Tally::absorb(Tally& other) {
  for (std::size_t type = 0; type < other.types.size(); ++type) {
    for (const auto count : {&OfType::stated, &OfType::asserted, &OfType::unasserted, &OfType::as_term})
      of(static_cast<Type>(type)).*count += other.types[type].*count;
  }
  asserted_nodes += other.asserted_nodes;
  for (std::size_t height = 0; height < heights.size(); ++height) heights[height] += other.heights[height];
  for (const auto& [predicate, links] : other.linked_predicates) linked_predicates[predicate] += links;
  for (std::size_t list = 0; list < lists.size(); ++list) lists[list].merge(other.lists[list]);
}

Surveyor::Surveyor(const AtomSpace& space) : space_(space) {
  std::vector<Tally> tallies(worker_count());
  parallel_ranges(space_.id_limit() - 1, std::size_t{1} << 15U, [&](std::size_t begin, std::size_t end) {
    Tally& tally = tallies[worker_index()];
    for (std::size_t id = begin + 1; id <= end; ++id)
      count(tally, static_cast<AtomId>(id), marks_.reach(id) = mark_of(static_cast<AtomId>(id)), 1);
  });
  for (Tally& tally : tallies) tally_.absorb(tally);
}

Surveyor::Mark Surveyor::mark_of(AtomId atom) const {
  const Type type = space_.type(atom);
  if (type == Type::none || space_.tier(atom) != Tier::Stated) return {};
  const bool is_asserted = space_.has_evidence(atom);
  const bool is_closed = !space_.has_variables(atom) || !has_free_variables(space_, atom);
  const bool is_rule = is_asserted && logic::is_rule(space_, atom);
  Mark mark{.is_stated = true,
            .is_asserted = is_closed && !is_rule && is_asserted,
            .is_unasserted = is_closed && !is_asserted};
  if (space_.is_node(atom)) return mark;
  // A formula over facts is the worlds' alone, unless it has a value of its own.
  const auto is_for_pln = [&] {
    return is_asserted ? !is_rule : !logic::is_formula(space_, atom) || logic::is_bare_term(space_, atom);
  };
  mark.has_terms = holds_terms(type) && is_closed && is_for_pln();
  if (is_malformed(space_, atom)) {
    mark.list = List::Malformed;
  } else if (is_asserted) {
    mark.list = is_rule || logic::links_compound_predicates(space_, atom) ? List::Rules
                : space_.has_variables(atom)                              ? List::WithVariables
                                                                          : List::None;
  }
  return mark;
}

void Surveyor::count(Tally& tally, AtomId atom, Mark mark, int sign) const {
  if (!mark.is_stated) return;
  const Type type = space_.type(atom);
  Tally::OfType& own = tally.of(type);
  own.stated += sign;
  own.asserted += mark.is_asserted ? sign : 0;
  own.unasserted += mark.is_unasserted ? sign : 0;
  tally.asserted_nodes += mark.is_asserted && space_.is_node(atom) ? sign : 0;
  tally.heights[space_.height(atom)] += sign;

  const bool has_links = space_.height(atom) > 1;
  if (mark.has_terms && (has_links || (type != Type::Inheritance && type != Type::Similarity))) {
    for (const AtomId term : space_.children(atom)) {
      if (has_links) tally.of(space_.type(term)).as_term += sign;
      if (space_.type(term) == Type::Predicate && (tally.linked_predicates[term] += sign) == 0)
        tally.linked_predicates.erase(term);
    }
  }
  if (mark.list == List::None) return;
  auto& list = tally.lists[index_of(mark.list)];
  sign > 0 ? void(list.emplace(space_.hash(atom), atom)) : void(list.erase({space_.hash(atom), atom}));
}

void Surveyor::note_change(AtomId atom, const std::function<void(AtomId)>& on_node) {
  const Mark now = mark_of(atom);
  const Mark before = std::exchange(marks_.reach(index_of(atom)), now);
  if (before == now) return;
  count(tally_, atom, before, -1);
  count(tally_, atom, now, 1);
  is_current_ = is_listed_[index_of(before.list)] = is_listed_[index_of(now.list)] = false;
  if (before.is_stated == now.is_stated) return;
  if (space_.is_node(atom)) on_node(atom);
  for (const AtomId part : space_.children(atom)) note_change(part, on_node);
}

const Statistics& Surveyor::statistics() {
  if (std::exchange(is_current_, true)) return statistics_;
  statistics_.types.clear();
  statistics_.atoms = 0;
  for (const Tally::OfType& type : tally_.types) {
    statistics_.types.push_back({type.stated > 0, type.asserted > 0, type.unasserted > 0, type.as_term > 0});
    statistics_.atoms += type.stated;
  }
  statistics_.has_asserted_nodes = tally_.asserted_nodes > 0;
  statistics_.tallest = 0;
  for (unsigned height = 0; height < tally_.heights.size(); ++height) {
    if (tally_.heights[height] > 0) statistics_.tallest = height;
  }
  statistics_.linked_predicates.clear();
  for (const auto& [predicate, links] : tally_.linked_predicates)
    statistics_.linked_predicates.insert(statistics_.linked_predicates.end(), predicate);
  for (const auto& [list, atoms] : {std::pair(List::Rules, &statistics_.rules),
                                    std::pair(List::WithVariables, &statistics_.with_variables),
                                    std::pair(List::Malformed, &statistics_.malformed)}) {
    if (std::exchange(is_listed_[index_of(list)], true)) continue;
    atoms->clear();
    for (const auto& [hash, atom] : tally_.lists[index_of(list)]) atoms->push_back(atom);
  }
  return statistics_;
}

}  // namespace credence
