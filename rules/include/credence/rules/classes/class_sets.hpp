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

/// The sets that have a cycle, for the evidence as it stood. In a tree, PLN's assumption already fixes the
/// joint distribution. Any threads may read it.
class ClassSets {
 public:
  struct Entry {
    std::shared_ptr<const ClassSet> set;
    Type family;
    std::vector<bool> is_exit;  ///< by class: a told link leads from it to a term outside the set
    bool has_similarities = false;
    std::uint32_t label = 0;  ///< unlike its place among the sets, it outlasts changes to the others
  };

  explicit ClassSets(const AtomSpace& space);

  /// Finds again the connected classes around these atoms, whose evidence has changed. It reads no other
  /// links.
  void follow(std::span<const AtomId> changed);

  [[nodiscard]] const AtomSpace& space() const { return space_; }
  /// In content order.
  [[nodiscard]] std::span<const Entry> all() const { return entries_; }
  [[nodiscard]] std::optional<Place> find(Type family, AtomId term) const;
  /// Nothing for a link that is asserted but was left out of its set, since it breaks the bounds of
  /// probability.
  [[nodiscard]] std::optional<LinkQuestion> read_link(AtomId atom) const;

 private:
  struct Told;

  /// Drops the sets that the terms lie in or are connected with, and gives all the links of their classes.
  [[nodiscard]] Told dissolve(Type family, std::vector<AtomId> terms);
  void add_sets(Type family, Told told);
  void add_set(Type family, std::shared_ptr<const ClassSet> set);
  void put_in_order();

  const AtomSpace& space_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> place_of_label_;
  std::vector<std::uint32_t> free_labels_;
  std::unordered_map<std::uint64_t, Place> places_;  ///< by family and atom, with the label for the set
};

/// Keeps the sets of a space from one change to the next. One thread at a time may use it.
class ClassIndex {
 public:
  explicit ClassIndex(const AtomSpace& space) : space_(space) {}

  void note_change(AtomId atom);
  /// Later changes leave the result as it is.
  [[nodiscard]] std::shared_ptr<const ClassSets> sets();

 private:
  const AtomSpace& space_;
  std::shared_ptr<ClassSets> sets_;  ///< null until they are first needed
  std::vector<AtomId> changed_;
};

}  // namespace credence::classes
