// What the writers of clauses and of the short form both look for in atoms.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "credence/atomspace/content_order.hpp"
#include "prolog/names.hpp"

namespace credence::prolog {

/// For the types in `link_names`.
[[nodiscard]] inline bool is_link(const AtomSpace& space, AtomId atom, std::string_view type) {
  return space.type(atom) >= Type::first_registered && !space.is_node(atom) &&
         space.type_name(space.type(atom)) == type;
}

[[nodiscard]] inline bool is_link(const AtomSpace& space, AtomId atom, std::string_view type,
                                  std::size_t arity) {
  return space.children(atom).size() == arity && is_link(space, atom, type);
}

[[nodiscard]] inline bool is_clause(const AtomSpace& space, AtomId atom) {
  return (space.type(atom) == Type::CausalRule && space.children(atom).size() == 2) ||
         is_link(space, atom, link_names::directive, 1);
}

/// Whether it is an Implication that reads well with an arrow: one between two nodes is a link of PLN.
[[nodiscard]] inline bool joins_formulas(const AtomSpace& space, AtomId atom) {
  const std::span<const AtomId> sides = space.children(atom);
  return space.type(atom) == Type::Implication && sides.size() == 2 && !space.is_node(sides[0]) &&
         !space.is_node(sides[1]);
}

/// Whether it is a chain of Cons that does not end in a List, with which it would be read as one List.
[[nodiscard]] inline bool is_partial_list(const AtomSpace& space, AtomId atom) {
  AtomId tail = atom;
  while (is_link(space, tail, link_names::cons, 2)) tail = space.children(tail)[1];
  return tail != atom && space.type(tail) != Type::List;
}

/// For a List or a partial list.
template <class AppendItem>
void append_list(std::string& out, const AtomSpace& space, AtomId list, const AppendItem& append_item) {
  std::string_view separator;
  const auto add = [&](AtomId item) {
    out += std::exchange(separator, ", ");
    append_item(item);
  };
  out += '[';
  if (space.type(list) == Type::List) {
    std::ranges::for_each(space.children(list), add);
  } else {
    for (; is_link(space, list, link_names::cons, 2); list = space.children(list)[1])
      add(space.children(list)[0]);
    separator = "|";
    add(list);
  }
  out += ']';
}

/// The members of a link; those of an unordered one are sorted.
[[nodiscard]] inline std::vector<AtomId> in_reading_order(const AtomSpace& space, AtomId link) {
  std::vector<AtomId> members(space.children(link).begin(), space.children(link).end());
  if (space.is_unordered(space.type(link)))
    std::ranges::sort(members,
                      [&](AtomId first, AtomId second) { return reads_before(space, first, second); });
  return members;
}

/// Counts the `_` of a text as the parser will.
class AnonymousVariables {
 public:
  /// Whether a `_` written now would read as the variable of this name. If so, it is counted.
  [[nodiscard]] bool is_next(std::string_view name) {
    if (!name.starts_with(anonymous_prefix) ||
        name.substr(anonymous_prefix.size()) != std::to_string(written_ + 1))
      return false;
    ++written_;
    return true;
  }

 private:
  std::size_t written_ = 0;
};

}  // namespace credence::prolog
