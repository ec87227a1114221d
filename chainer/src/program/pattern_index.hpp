// Which of many patterns could match an atom or another pattern, so that thousands of rules cost no more
// than the few that apply.
#pragma once

#include <unordered_map>
#include <vector>

#include "credence/atomspace/pattern.hpp"

namespace credence {

/// Files items under a pattern's type and one constant part of it, such as its predicate.
template <class Item>
class PatternIndex {
 public:
  void add(const AtomSpace& space, const Cell* pattern, const Item& item) {
    if (pattern->kind == Cell::Kind::Variable) return untyped_.push_back(item);
    if (index_of(pattern->type) >= shelves_.size()) shelves_.resize(index_of(pattern->type) + 1);
    Shelf& shelf = shelves_[index_of(pattern->type)];
    const Key key = key_of(space, pattern);
    const std::size_t side = key[0] != AtomId::none ? 0 : 1;
    if (key[side] == AtomId::none) return shelf.general.push_back(item);
    shelf.by_part[side][key[side]].push_back(item);
    shelf.with_part[side].push_back(item);
  }

  /// The items whose pattern is a bare variable. No other visit includes them.
  [[nodiscard]] const std::vector<Item>& untyped() const { return untyped_; }

  template <class Visit>
  void visit(const AtomSpace& space, AtomId atom, const Visit& visit) const {
    visit_shelf(space.type(atom), key_of(space, atom), visit);
  }

  template <class Visit>
  void visit(const AtomSpace& space, const Cell* pattern, const Visit& visit) const {
    if (pattern->type != Type::none) return visit_shelf(pattern->type, key_of(space, pattern), visit);
    for (std::size_t type = 0; type < shelves_.size(); ++type)
      visit_shelf(static_cast<Type>(type), {}, visit);
  }

 private:
  /// The first two parts, where they are known and their order matters. A node is its own first part.
  using Key = std::array<AtomId, 2>;

  struct Shelf {
    std::vector<Item> general;
    std::array<std::unordered_map<AtomId, std::vector<Item>>, 2> by_part;
    std::array<std::vector<Item>, 2> with_part;
  };

  static Key key_of(const AtomSpace& space, AtomId atom) {
    if (space.is_node(atom)) return {atom, AtomId::none};
    const std::span<const AtomId> parts = space.children(atom);
    return parts.size() < 2 || space.is_unordered(space.type(atom)) ? Key{} : Key{parts[0], parts[1]};
  }

  static Key key_of(const AtomSpace& space, const Cell* pattern) {
    if (pattern->kind == Cell::Kind::Constant) return key_of(space, pattern->atom());
    if (pattern->arity() < 2 || pattern->is_unordered) return {};
    const auto constant = [](const Cell* part) {
      return part->kind == Cell::Kind::Constant ? part->atom() : AtomId::none;
    };
    return {constant(pattern->first_child()), constant(pattern->first_child()->next())};
  }

  template <class Visit>
  void visit_shelf(Type type, Key key, const Visit& visit) const {
    if (index_of(type) >= shelves_.size()) return;
    const Shelf& shelf = shelves_[index_of(type)];
    for (const Item& item : shelf.general) visit(item);
    for (std::size_t side = 0; side < key.size(); ++side) {
      if (shelf.with_part[side].empty()) continue;
      const auto found = shelf.by_part[side].find(key[side]);
      if (key[side] != AtomId::none && found == shelf.by_part[side].end()) continue;
      for (const Item& item : key[side] == AtomId::none ? shelf.with_part[side] : found->second) visit(item);
    }
  }

  std::vector<Shelf> shelves_;
  std::vector<Item> untyped_;
};

}  // namespace credence
