// The stated facts as numbered relations between numbered entities: all that a learned theory reads.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence::theory {

/// Entities and relations are numbered in the order of their names, so no result depends on atom ids.
using Entity = std::uint32_t;
inline constexpr Entity no_entity = std::numeric_limits<Entity>::max();

/// The two ends of a fact, as places in an array.
enum End : std::uint8_t { Subject, Object };
[[nodiscard]] constexpr End opposite(End end) { return end == Subject ? Object : Subject; }

/// A kind of fact with two ends: an Evaluation of one predicate, or an ordered link such as Member.
/// All Evaluations with one argument are one relation, from the argument to the predicate.
struct Relation {
  Type type = Type::none;
  AtomId predicate = AtomId::none;

  friend auto operator<=>(const Relation&, const Relation&) = default;
};

inline constexpr Relation unary_relation{Type::Evaluation};

/// Of its predicate, or else of its type.
[[nodiscard]] std::string_view name_of(const AtomSpace& space, Relation relation);

/// The node of `space` that equals a node of `other`, or none. A rule's 34 is also a table's cell 34.
[[nodiscard]] AtomId counterpart(const AtomSpace& space, const AtomSpace& other, AtomId node);
[[nodiscard]] Relation counterpart(const AtomSpace& space, const AtomSpace& other, Relation relation);

/// An atom taken apart. Either end may be a variable.
struct Literal {
  Relation relation;
  std::array<AtomId, 2> ends;
};

/// Empty unless the atom relates two nodes.
[[nodiscard]] std::optional<Literal> as_literal(const AtomSpace& space, AtomId atom);
[[nodiscard]] AtomId add_literal(AtomSpace::Inserter& inserter, const Literal& literal);

/// What a node's name spells, or NaN. A name with a leading zero, such as 0042, is a code and no number.
[[nodiscard]] double number_in(std::string_view name);

struct Fact {
  std::array<Entity, 2> ends;
  float strength;
  AtomId atom;
};

/// A snapshot of the evidence. Any threads may read it.
class Facts {
 public:
  /// `constants` are entities even if no fact names them.
  explicit Facts(const AtomSpace& space, std::span<const AtomId> constants = {});

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<const AtomId> entities() const { return entities_; }
  /// By entity, as `number_in` gives them.
  [[nodiscard]] std::span<const double> numbers() const { return numbers_; }
  [[nodiscard]] std::span<const Relation> relations() const { return relations_; }
  /// In the order of their ends.
  [[nodiscard]] std::span<const Fact> of(std::size_t relation) const { return facts_[relation]; }

  [[nodiscard]] Entity find(AtomId node) const {
    return index_of(node) < entity_of_atom_.size() ? entity_of_atom_[index_of(node)] : no_entity;
  }
  [[nodiscard]] std::optional<std::uint32_t> find(Relation relation) const;

  /// The count of every fact, if they all have strength 1 and one count.
  [[nodiscard]] std::optional<double> common_count() const { return common_count_; }

 private:
  void number_entities(const AtomSpace& space);

  std::vector<AtomId> entities_;
  std::vector<double> numbers_;
  std::vector<Entity> entity_of_atom_;
  std::vector<Relation> relations_;
  std::map<Relation, std::uint32_t> relation_numbers_;
  std::vector<std::vector<Fact>> facts_;
  std::size_t size_ = 0;
  std::optional<double> common_count_;
};

}  // namespace credence::theory
