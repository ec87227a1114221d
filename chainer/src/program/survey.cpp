#include "program/survey.hpp"

#include <algorithm>

#include "credence/atomspace/content_order.hpp"
#include "credence/atomspace/parallel.hpp"
#include "credence/atomspace/variables.hpp"
#include "credence/rules/feasibility.hpp"
#include "credence/rules/logic/reader.hpp"

namespace credence {
namespace {

constexpr std::size_t sample_size = 1024;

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

/// What one thread has seen.
struct alignas(64) Surveyor {
  Survey seen;
  std::uint64_t sampled_below = ~std::uint64_t{0};

  Occurrence& occurrence(Type type) {
    if (index_of(type) >= seen.types.size()) seen.types.resize(index_of(type) + 1);
    return seen.types[index_of(type)];
  }

  /// The sample is the links with the smallest hashes, which no order of loading changes.
  void sample(const AtomSpace& space, AtomId link) {
    if (space.hash(link) > sampled_below) return;
    seen.sample.push_back(link);
    if (seen.sample.size() < 2 * sample_size) return;
    sort_by_content(space, seen.sample);
    seen.sample.resize(sample_size);
    sampled_below = space.hash(seen.sample.back());
  }

  void note_terms(const AtomSpace& space, AtomId link) {
    const bool has_links = space.height(link) > 1;
    if (!has_links && (space.type(link) == Type::Inheritance || space.type(link) == Type::Similarity)) return;
    for (const AtomId term : space.children(link)) {
      if (has_links) occurrence(space.type(term)).as_term = true;
      if (space.type(term) == Type::Predicate) seen.linked_predicates.insert(term);
    }
  }

  void visit(const AtomSpace& space, AtomId atom) {
    const Type type = space.type(atom);
    if (type == Type::none || space.tier(atom) != Tier::Stated) return;
    ++seen.atoms;
    const bool is_asserted = space.has_evidence(atom);
    const bool is_closed = !space.has_variables(atom) || !has_free_variables(space, atom);
    occurrence(type).stated = true;
    const bool is_rule = is_asserted && logic::is_rule(space, atom);
    if (is_closed && !is_rule) (is_asserted ? occurrence(type).asserted : occurrence(type).unasserted) = true;
    if (space.is_node(atom)) {
      seen.has_asserted_nodes = seen.has_asserted_nodes || (is_asserted && is_closed);
      return;
    }
    seen.tallest = std::max(seen.tallest, space.height(atom));
    // A formula over facts is the worlds' alone, unless it has a value of its own.
    const auto is_for_pln = [&] {
      return is_asserted ? !is_rule : !logic::is_formula(space, atom) || logic::is_bare_term(space, atom);
    };
    if (holds_terms(type) && is_closed && is_for_pln()) note_terms(space, atom);
    if (is_malformed(space, atom)) {
      seen.malformed.push_back(atom);
    } else if (is_rule) {
      seen.rules.push_back(atom);
    } else if (is_asserted && space.has_variables(atom)) {
      seen.with_variables.push_back(atom);
    } else if (is_asserted) {
      sample(space, atom);
    }
  }
};

void absorb(Survey& whole, const Survey& part) {
  whole.types.resize(std::max(whole.types.size(), part.types.size()));
  for (std::size_t type = 0; type < part.types.size(); ++type) {
    for (const auto flag :
         {&Occurrence::stated, &Occurrence::asserted, &Occurrence::unasserted, &Occurrence::as_term}) {
      whole.types[type].*flag = whole.types[type].*flag || part.types[type].*flag;
    }
  }
  whole.has_asserted_nodes = whole.has_asserted_nodes || part.has_asserted_nodes;
  whole.tallest = std::max(whole.tallest, part.tallest);
  whole.atoms += part.atoms;
  whole.linked_predicates.insert(part.linked_predicates.begin(), part.linked_predicates.end());
  for (const auto list : {&Survey::rules, &Survey::with_variables, &Survey::malformed, &Survey::sample}) {
    (whole.*list).insert((whole.*list).end(), (part.*list).begin(), (part.*list).end());
  }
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

Survey survey(const AtomSpace& space) {
  std::vector<Surveyor> surveyors(worker_count());
  parallel_ranges(space.id_limit() - 1, std::size_t{1} << 15U, [&](std::size_t begin, std::size_t end) {
    Surveyor& surveyor = surveyors[worker_index()];
    for (std::size_t item = begin; item < end; ++item) surveyor.visit(space, static_cast<AtomId>(item + 1));
  });
  Survey whole;
  for (const Surveyor& surveyor : surveyors) absorb(whole, surveyor.seen);
  for (std::vector<AtomId>* list : {&whole.rules, &whole.with_variables, &whole.malformed, &whole.sample})
    sort_by_content(space, *list);
  whole.sample.resize(std::min(whole.sample.size(), sample_size));
  return whole;
}

}  // namespace credence
