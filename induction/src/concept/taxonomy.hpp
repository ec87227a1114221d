// What lies inside what, by the Member, Inheritance and Subset links that are stated as more likely than not.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence::concepts {

/// A thing or a class, as its place in the taxonomy. No result may depend on the order of places.
using Node = std::uint32_t;

class Taxonomy {
 public:
  explicit Taxonomy(const AtomSpace& space);

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] AtomId atom(Node node) const { return entries_[node].atom; }
  [[nodiscard]] std::string_view name(Node node) const { return space_.name(atom(node)); }
  [[nodiscard]] bool is_leaf(Node node) const { return entries_[node].children.empty(); }
  /// 1, plus the links that use a class other than to list its leaves.
  [[nodiscard]] double uses(Node node) const { return entries_[node].uses; }
  [[nodiscard]] std::uint64_t hash(Node node) const { return space_.hash(atom(node)); }
  /// An order that depends on content alone.
  [[nodiscard]] bool precedes(Node first, Node second) const;

  /// A node that the base names but puts in no class joins the taxonomy as a thing of its own.
  [[nodiscard]] std::optional<Node> find(std::string_view name);
  /// "; did you mean ...?", or nothing.
  [[nodiscard]] std::string suggestion(std::string_view name) const;

  // Both include the node itself. They use scratch space, so one thread at a time may call them.
  [[nodiscard]] std::vector<Node> above(Node node) const { return closure(node, &Entry::parents); }
  [[nodiscard]] std::vector<Node> below(Node node) const { return closure(node, &Entry::children); }

 private:
  struct Entry {
    AtomId atom;
    std::vector<Node> parents;
    std::vector<Node> children;
    double uses = 1;
  };

  [[nodiscard]] bool is_classed(AtomId atom) const {
    return index_of(atom) < node_after_.size() && node_after_[index_of(atom)] != 0;
  }
  Node add(AtomId atom);
  void count_uses();
  [[nodiscard]] std::vector<Node> closure(Node node, std::vector<Node> Entry::*next) const;

  const AtomSpace& space_;
  std::vector<Entry> entries_;
  std::vector<Node> node_after_;  ///< by atom: its node plus 1, or 0
  mutable std::vector<bool> reached_;
};

}  // namespace credence::concepts
