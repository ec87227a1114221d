// What each search is to predict. Most relations are graphs, in which either end may be asked for. One that
// gives each subject one of a few values, and a predicate of one argument, are classifiers instead: there a
// subject without a fact is unlabelled, and is no counter-example to any value.
#pragma once

#include <vector>

#include "credence/theory/rule_learning.hpp"
#include "credence/theory/theory.hpp"
#include "sample/linked_facts.hpp"

namespace credence::theory {

struct Head {
  enum class Kind : std::uint8_t {
    Pairs,    ///< one end of a fact, given the other
    Values,   ///< the value of a subject that has one
    Holders,  ///< whether an entity has a value at all, or satisfies a predicate of one argument
  };

  Kind kind = Kind::Pairs;
  std::size_t relation = 0;
  std::vector<Entity> values;  ///< as in a Theory
  std::vector<Test> subjects;  ///< the same
  std::size_t facts = 0;       ///< how many it can be tried on
  /// The predicate is stated to be false of some entities, so those of which nothing is stated are no
  /// examples.
  bool has_denials = false;
  std::vector<Body> candidates;  ///< that the user offers

  /// The predicate of one argument that it is about, if any.
  [[nodiscard]] Entity predicate() const { return values.size() == 1 ? values[0] : no_entity; }
  /// Whether it says which entities have a value of an attribute.
  [[nodiscard]] bool is_presence() const { return kind == Kind::Holders && values.size() > 1; }
  [[nodiscard]] bool offers(const Body& body) const { return std::ranges::count(candidates, body) > 0; }
};

/// The relations, and the predicates of one argument, that a user has named.
struct Selection {
  std::vector<std::size_t> relations;
  std::vector<Entity> predicates;

  /// A name may end in its arity, as in `parent/2`. Throws a usage error for one that no fact has.
  Selection(const AtomSpace& space, const Facts& facts, std::span<const std::string> names);

  [[nodiscard]] bool is_empty() const { return relations.empty() && predicates.empty(); }
  [[nodiscard]] bool has_relation(std::size_t relation) const {
    return std::ranges::count(relations, relation) > 0;
  }
  [[nodiscard]] bool has_predicate(Entity entity) const { return std::ranges::count(predicates, entity) > 0; }
};

/// Those that are `wanted`, or else all that are not `excluded`. The Holders of a relation follow its Values.
[[nodiscard]] std::vector<Head> choose_heads(const LinkedFacts& base, const Selection& wanted,
                                             const Selection& excluded);

}  // namespace credence::theory
