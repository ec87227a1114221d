// The small typed ids that stand for atoms, types and sources.
#pragma once

#include <cstddef>
#include <cstdint>

namespace credence {

/// Equal atoms have one id, and it never moves. No result may depend on the order of ids.
enum class AtomId : std::uint32_t { none = 0 };

enum class SourceId : std::uint32_t {};

/// A moment, in microseconds since the start of the year 0, in UTC.
enum class Time : std::int64_t { none = 0 };

/// The types that inference gives a meaning to. Any other type gets a later value when it is first seen.
enum class Type : std::uint16_t {
  none,
  // Nodes
  Concept,
  Predicate,
  Variable,
  Number,
  TypeName,  ///< written `Type`
  // Links
  List,
  Set,
  Evaluation,
  Member,
  Inheritance,
  Subset,
  Implication,
  Similarity,
  ExtensionalSimilarity,
  Equivalence,
  Attraction,
  IntensionalInheritance,
  IntensionalSimilarity,
  And,
  Or,
  Not,
  Context,
  ForAll,
  Exists,
  Lambda,
  ImplicationScope,
  VariableList,
  VariableSet,
  TypedVariable,
  TypeChoice,
  CausalRule,  ///< a clause of ProbLog
  first_registered,
};

/// An id as a position in an array.
template <class Id>
[[nodiscard]] constexpr std::size_t index_of(Id id) {
  return static_cast<std::size_t>(id);
}

}  // namespace credence
