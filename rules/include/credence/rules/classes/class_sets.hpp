// Finds the connected sets of classes in a space, and reads atoms as questions about them.
#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/rules/classes/class_set.hpp"

namespace credence::classes {

/// A class is a node with an asserted base rate.
[[nodiscard]] inline bool is_class(const AtomSpace& space, AtomId atom) {
  return space.is_node(atom) && space.has_evidence(atom);
}

/// A conditional or a similarity between two different classes. A conditional may negate either.
struct ClassLink {
  Type family;  ///< Inheritance, Subset or Implication: links of different families never meet
  AtomId first;
  AtomId second;
  Measure measure;
  bool is_complement;  ///< its strength is one minus the measure
};
[[nodiscard]] std::optional<ClassLink> as_class_link(const AtomSpace& space, AtomId atom);

/// The family of a conditional or a similarity, and `Type::none` for any other type.
[[nodiscard]] Type family_of(Type link);
[[nodiscard]] Type similarity_of(Type family);

struct Place {
  std::uint32_t set;
  ClassId id;
};

/// A link as a question to its set.
struct LinkQuestion {
  std::uint32_t set;
  Pair pair;
  bool is_complement;
};

/// For the evidence as it stood. Any threads may read it.
class ClassSets {
 public:
  struct Entry {
    std::shared_ptr<const ClassSet> set;
    Type family;
    std::vector<bool> is_exit;  ///< by class: a told link leads from it to a term outside the set
    bool has_similarities = false;
  };

  /// Keeps the sets that have a cycle. In a tree, PLN's assumption already fixes the joint distribution.
  explicit ClassSets(const AtomSpace& space);

  [[nodiscard]] const AtomSpace& space() const { return space_; }
  /// In content order.
  [[nodiscard]] std::span<const Entry> all() const { return entries_; }
  [[nodiscard]] std::optional<Place> find(Type family, AtomId term) const;
  /// Nothing for a link that is asserted but was left out of its set, since it breaks the bounds of
  /// probability.
  [[nodiscard]] std::optional<LinkQuestion> read_link(AtomId atom) const;

 private:
  void add_family(Type family);

  const AtomSpace& space_;
  std::vector<Entry> entries_;
  std::unordered_map<std::uint64_t, Place> places_;  ///< by family and atom
};

}  // namespace credence::classes
