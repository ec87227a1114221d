#include "definitions/extensions.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "credence/atomspace/content_order.hpp"
#include "credence/rules/feasibility.hpp"

namespace credence {
namespace {

bool is_binary_fact(const AtomSpace& space, AtomId link) {
  return space.has_evidence(link) && space.children(link).size() == 2 && !space.has_variables(link);
}

bool is_membership(const AtomSpace& space, AtomId link) {
  return space.type(link) == Type::Member && is_binary_fact(space, link);
}

bool is_property(const AtomSpace& space, AtomId link) {
  return (is_conditional(space.type(link)) || space.type(link) == Type::Attraction) &&
         is_binary_fact(space, link);
}

std::vector<AtomId> in_content_order(const AtomSpace& space, std::vector<AtomId> atoms) {
  sort_by_content(space, atoms);
  return atoms;
}

/// Halves with each atom of the description after the first.
double simplicity(const AtomSpace& space, AtomId term) {
  double weight = 1;
  for (const AtomId part : space.children(term)) weight *= simplicity(space, part) / 2;
  return weight;
}

}  // namespace

bool Extensions::has_members(AtomId term) const {
  return std::ranges::any_of(space_.incoming(term, Side::Later, Tier::Stated),
                             [&](AtomId link) { return is_membership(space_, link); });
}

const std::vector<Extensions::Membership>& Extensions::members(AtomId term) {
  const auto [entry, is_new] = members_.try_emplace(term);
  std::vector<Membership>& members = entry->second;
  if (!is_new) return members;
  for (const AtomId link : space_.incoming(term, Side::Later, Tier::Stated)) {
    if (!is_membership(space_, link)) continue;
    members.push_back(
        {space_.hash(space_.children(link)[0]), context_.obtain(link), space_.evidence(link).strength});
  }
  std::ranges::sort(members, {}, &Membership::individual);
  return members;
}

std::size_t Extensions::individuals() {
  if (!individuals_) {
    std::vector<AtomId> all;
    for (const AtomId link : space_.atoms_of_type(Type::Member)) {
      if (is_membership(space_, link)) all.push_back(space_.children(link)[0]);
    }
    std::ranges::sort(all);
    individuals_ = std::unique(all.begin(), all.end()) - all.begin();
  }
  return *individuals_;
}

std::optional<Defined> Extensions::define_rate(AtomId term) {
  if (members(term).empty() || individuals() < defining::fewest_individuals) return std::nullopt;
  std::vector<Expression> degrees;
  for (const Membership& member : members(term)) degrees.push_back(premise(member.node));
  const auto size = static_cast<double>(individuals());
  return Defined{scalar::id_of<scalar::CountedRate>(),
                 combine(Operator::Ratio, {combine(Operator::Sum, degrees), constant(size)}), size};
}

std::optional<Defined> Extensions::define_overlap(AtomId link) {
  const bool of_union = space_.type(link) == Type::ExtensionalSimilarity;
  const std::vector<Membership>& first = members(space_.children(link)[0]);
  const std::vector<Membership>& second = members(space_.children(link)[1]);
  if (first.empty() || second.empty()) return std::nullopt;

  // Sums of single words, written in place: a class may have millions of members.
  Expression shared{Input::of(Operator::Sum, 0), Input::constant(0)};
  Expression whole{Input::of(Operator::Sum, 0)};
  whole.reserve(1 + first.size());
  double size = 0;
  // Stepping through both classes together is quickest, unless the second is far larger.
  const bool searches = second.size() > 32 * first.size();
  auto other = second.begin();
  for (const Membership& member : first) {
    whole.push_back(Input::of(member.node));
    size += member.degree;
    const auto is_before = [&](const Membership& one) { return one.individual < member.individual; };
    other = searches ? std::partition_point(other, second.end(), is_before)
                     : std::find_if_not(other, second.end(), is_before);
    if (other == second.end() || other->individual != member.individual) continue;
    shared.insert(shared.end(),
                  {Input::of(Operator::Minimum, 2), Input::of(member.node), Input::of(other->node)});
    if (of_union) size -= std::min(member.degree, other->degree);
  }
  for (const Membership& member : of_union ? std::span(second) : std::span<const Membership>()) {
    whole.push_back(Input::of(member.node));
    size += member.degree;
  }
  shared[0] = Input::of(Operator::Sum, 1 + (shared.size() - 2) / 3);
  whole[0] = Input::of(Operator::Sum, whole.size() - 1);
  if (of_union) whole = combine(Operator::Difference, {whole, shared});
  return Defined{scalar::id_of<scalar::DirectIntroduction>(), combine(Operator::Ratio, {shared, whole}),
                 size};
}

AtomId Extensions::link(Type type, AtomId from, AtomId to) {
  return space_.add_link(type, std::array{from, to}, Tier::Derived);
}

AtomId Extensions::asserted_link(AtomId from, AtomId to) const {
  for (const Type type : {Type::Subset, Type::Inheritance, Type::Implication}) {
    const AtomId found = space_.find_link(type, std::array{from, to});
    if (found != AtomId::none && space_.has_evidence(found)) return found;
  }
  return AtomId::none;
}

std::optional<Defined> Extensions::define_attraction(AtomId attraction) {
  const AtomId term = space_.children(attraction)[0];
  const AtomId property = space_.children(attraction)[1];
  const AtomId told = asserted_link(term, property);
  const NodeId inside = context_.obtain(told != AtomId::none ? told : link(Type::Subset, term, property));

  Expression outside;
  if (const AtomId negated = asserted_link(space_.find_link(Type::Not, std::array{term}), property);
      negated != AtomId::none) {
    if (const NodeId node = context_.obtain(negated); node != NodeId::none) outside = premise(node);
  } else {
    const NodeId term_rate = context_.obtain(term);
    const NodeId property_rate = context_.obtain(property);
    if (term_rate == NodeId::none || property_rate == NodeId::none) return std::nullopt;
    outside = given_not(premise(term_rate), premise(property_rate),
                        combine(Operator::Product, {premise(term_rate), premise(inside)}));
  }
  if (inside == NodeId::none || outside.empty()) return std::nullopt;
  return Defined{scalar::id_of<scalar::Attraction>(),
                 combine(Operator::Difference, {premise(inside), outside})};
}

std::optional<Defined> Extensions::define_intensional(AtomId intensional) {
  const bool of_union = space_.type(intensional) == Type::IntensionalSimilarity;
  const std::span<const AtomId> terms = space_.children(intensional);
  const std::array properties{related(terms[0], Side::First), related(terms[1], Side::First)};
  std::vector<AtomId> either = properties[0];
  either.insert(either.end(), properties[1].begin(), properties[1].end());

  std::vector<Expression> shared;
  std::vector<Expression> whole;
  std::array<bool, 2> has_any{};
  for (const AtomId property : in_content_order(space_, std::move(either))) {
    if (property == terms[0] || property == terms[1]) continue;
    std::array<NodeId, 2> attractions{};
    for (std::size_t side = 0; side < 2; ++side) {
      const auto hash = [&](AtomId atom) { return space_.hash(atom); };
      if (!std::ranges::binary_search(properties[side], hash(property), {}, hash)) continue;
      attractions[side] = context_.obtain(link(Type::Attraction, terms[side], property));
      has_any[side] = has_any[side] || attractions[side] != NodeId::none;
    }
    const auto weighted = [&](const Expression& value) {
      return space_.is_node(property)
                 ? value
                 : combine(Operator::Product, {constant(simplicity(space_, property)), value});
    };
    const auto [first, second] = attractions;
    if (first != NodeId::none && second != NodeId::none) {
      shared.push_back(weighted(combine(Operator::Minimum, {premise(first), premise(second)})));
      whole.push_back(weighted(of_union ? combine(Operator::Maximum, {premise(first), premise(second)})
                                        : premise(second)));
    } else if (second != NodeId::none || (of_union && first != NodeId::none)) {
      whole.push_back(weighted(premise(second != NodeId::none ? second : first)));
    }
  }
  if (!has_any[0] || !has_any[1]) return std::nullopt;
  return Defined{scalar::id_of<scalar::Intensional>(),
                 combine(Operator::Ratio, {combine(Operator::Sum, shared), combine(Operator::Sum, whole)}),
                 static_cast<double>(whole.size()), false};
}

const std::vector<AtomId>& Extensions::overlapping(AtomId term) {
  const auto [entry, is_new] = overlapping_.try_emplace(term);
  if (!is_new) return entry->second;
  std::vector<AtomId> others;
  for (const AtomId membership : space_.incoming(term, Side::Later, Tier::Stated)) {
    if (!is_membership(space_, membership)) continue;
    for (const AtomId other : space_.incoming(space_.children(membership)[0], Side::First, Tier::Stated)) {
      if (other != membership && is_membership(space_, other)) others.push_back(space_.children(other)[1]);
    }
  }
  return entry->second = in_content_order(space_, std::move(others));
}

/// The properties of a term that stands first, or the holders of one that stands later.
std::vector<AtomId> Extensions::related(AtomId term, Side side) {
  std::vector<AtomId> others = overlapping(term);
  for (const AtomId told : space_.incoming(term, side, Tier::Stated)) {
    if (is_property(space_, told)) others.push_back(space_.children(told)[side == Side::First ? 1 : 0]);
  }
  return in_content_order(space_, std::move(others));
}

std::vector<AtomId> Extensions::all() const {
  std::vector<AtomId> terms;
  for (const Type type :
       {Type::Member, Type::Inheritance, Type::Subset, Type::Implication, Type::Attraction}) {
    for (const AtomId told : space_.atoms_of_type(type)) {
      if (is_binary_fact(space_, told)) terms.push_back(space_.children(told)[type == Type::Member ? 1 : 0]);
    }
  }
  return in_content_order(space_, std::move(terms));
}

std::vector<AtomId> Extensions::partners(Type link, AtomId term, Side side) {
  if (link == Type::Subset || link == Type::ExtensionalSimilarity) return overlapping(term);
  if (link == Type::Attraction) return related(term, side);
  std::vector<AtomId> others;
  for (const AtomId property : related(term, Side::First)) {
    const std::vector<AtomId> holders = related(property, Side::Later);
    others.insert(others.end(), holders.begin(), holders.end());
  }
  std::erase(others, term);
  return in_content_order(space_, std::move(others));
}

}  // namespace credence
