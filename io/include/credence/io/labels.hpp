// The names that people read in place of ids. A label is a plain fact, `rdfs:label(ID, TEXT)`, so it is
// stored, exported and retracted like any other.
#pragma once

#include <atomic>
#include <string_view>
#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// A view of the labels that a space has when it is made. Any threads may use it at once.
class Labels {
 public:
  explicit Labels(const AtomSpace& space);

  [[nodiscard]] const AtomSpace& space() const { return space_; }
  [[nodiscard]] bool empty() const { return relations_.empty(); }

  /// What to show for a Concept or a Predicate: its label without a language, or in English, or else the
  /// first by name. Empty where it has none, or shares it with another id.
  [[nodiscard]] std::string_view of(AtomId node) const;

  /// Whether the fact gives a label.
  [[nodiscard]] bool is_label(AtomId fact) const;
  /// The predicates that give labels here.
  [[nodiscard]] const std::vector<AtomId>& relations() const { return relations_; }
  /// The ids that have this Concept as a label.
  [[nodiscard]] std::vector<AtomId> ids_of(AtomId literal) const;

 private:
  /// The other ends of the labels in which the node stands on this side.
  [[nodiscard]] std::vector<AtomId> partners(AtomId node, Side side) const;
  /// The node itself where it has none to show.
  [[nodiscard]] AtomId best_literal(AtomId node) const;

  const AtomSpace& space_;
  std::vector<AtomId> relations_;
  mutable Column<std::atomic<AtomId>> literals_{Fill::Sparse};
};

}  // namespace credence
