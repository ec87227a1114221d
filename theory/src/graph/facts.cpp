#include "credence/theory/facts.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <tuple>
#include <utility>

#include "credence/atomspace/parallel.hpp"

namespace credence::theory {

std::string_view name_of(const AtomSpace& space, Relation relation) {
  return relation.predicate != AtomId::none ? space.name(relation.predicate) : space.type_name(relation.type);
}

AtomId counterpart(const AtomSpace& space, const AtomSpace& other, AtomId node) {
  const std::optional<Type> type = space.find_type(other.type_name(other.type(node)));
  if (type == Type::Number) {
    const AtomId cell = space.find_node(Type::Concept, other.name(node));
    if (cell != AtomId::none) return cell;
  }
  return type ? space.find_node(*type, other.name(node)) : AtomId::none;
}

Relation counterpart(const AtomSpace& space, const AtomSpace& other, Relation relation) {
  const Type type = space.find_type(other.type_name(relation.type)).value_or(Type::none);
  if (relation.predicate == AtomId::none) return {type};
  const AtomId predicate = counterpart(space, other, relation.predicate);
  return predicate != AtomId::none ? Relation{type, predicate} : Relation{};
}

double number_in(std::string_view name) {
  double value = 0;
  const auto [end, failure] = std::from_chars(name.begin(), name.end(), value);
  const bool is_code =
      name.size() > 1 && name[0] == '0' && std::isdigit(static_cast<unsigned char>(name[1])) != 0;
  const bool is_number = failure == std::errc() && end == name.end() && std::isfinite(value) && !is_code;
  return is_number ? value : std::numeric_limits<double>::quiet_NaN();
}

std::optional<Literal> as_literal(const AtomSpace& space, AtomId atom) {
  const Type type = space.type(atom);
  const std::span<const AtomId> parts = space.children(atom);
  if (parts.size() != 2 || !space.is_node(parts[0])) return std::nullopt;
  Literal literal{{type}, {parts[0], parts[1]}};
  if (type == Type::Evaluation) {
    const std::span<const AtomId> arguments = space.children(parts[1]);
    if (space.type(parts[1]) != Type::List || arguments.empty() || arguments.size() > 2) return std::nullopt;
    literal = arguments.size() == 1 ? Literal{{type}, {arguments[0], parts[0]}}
                                    : Literal{{type, parts[0]}, {arguments[0], arguments[1]}};
  } else if (type != Type::Member && type != Type::Inheritance && type != Type::Subset &&
             (type < Type::first_registered || space.is_unordered(type))) {
    return std::nullopt;
  }
  if (!space.is_node(literal.ends[Subject]) || !space.is_node(literal.ends[Object])) return std::nullopt;
  return literal;
}

AtomId add_literal(AtomSpace::Inserter& inserter, const Literal& literal) {
  const auto [type, predicate] = literal.relation;
  if (type != Type::Evaluation) return inserter.add_link(type, literal.ends);
  const bool is_unary = predicate == AtomId::none;
  const AtomId arguments = inserter.add_link(Type::List, std::span(literal.ends).first(is_unary ? 1 : 2));
  return inserter.add_link(type, std::array{is_unary ? literal.ends[Object] : predicate, arguments});
}

Facts::Facts(const AtomSpace& space, std::span<const AtomId> constants)
    : entity_of_atom_(space.id_limit(), no_entity) {
  const auto mention = [&](AtomId node) {
    if (std::exchange(entity_of_atom_[index_of(node)], 0) == no_entity) entities_.push_back(node);
    return static_cast<Entity>(node);
  };
  std::ranges::for_each(constants, mention);
  std::map<Relation, std::vector<Fact>> found;
  for (std::uint32_t id = 1; id < entity_of_atom_.size(); ++id) {
    const AtomId atom{id};
    if (space.type(atom) == Type::none || !space.has_evidence(atom) || space.has_variables(atom)) continue;
    const std::optional<Literal> literal = as_literal(space, atom);
    if (!literal) continue;
    const TruthValue evidence = space.evidence(atom);
    if (size_++ == 0) common_count_ = evidence.count;
    if (evidence.strength != 1 || evidence.count != common_count_) common_count_.reset();
    found[literal->relation].push_back({{mention(literal->ends[Subject]), mention(literal->ends[Object])},
                                        static_cast<float>(evidence.strength),
                                        atom});
  }
  number_entities(space);

  for (const auto& entry : found) relations_.push_back(entry.first);
  std::ranges::sort(relations_, {}, [&](Relation relation) {
    const bool has_predicate = relation.predicate != AtomId::none;
    return std::tuple(space.type_name(relation.type), has_predicate ? space.name(relation.predicate) : "",
                      has_predicate ? space.hash(relation.predicate) : 0);
  });
  for (const Relation relation : relations_) {
    relation_numbers_.emplace(relation, facts_.size());
    facts_.push_back(std::move(found[relation]));
  }
  parallel_each(facts_.size(), 1, [&](std::size_t relation) {
    for (Fact& fact : facts_[relation]) {
      for (Entity& end : fact.ends) end = entity_of_atom_[end];
    }
    std::ranges::sort(facts_[relation], {}, &Fact::ends);
  });
}

void Facts::number_entities(const AtomSpace& space) {
  parallel_sort(entities_, [&](AtomId first, AtomId second) {
    return std::pair(space.name(first), space.hash(first)) <
           std::pair(space.name(second), space.hash(second));
  });
  for (Entity entity = 0; entity < entities_.size(); ++entity) {
    entity_of_atom_[index_of(entities_[entity])] = entity;
    numbers_.push_back(number_in(space.name(entities_[entity])));
  }
}

std::optional<std::uint32_t> Facts::find(Relation relation) const {
  const auto found = relation_numbers_.find(relation);
  return found != relation_numbers_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace credence::theory
