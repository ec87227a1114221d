// Spells atoms briefly. Like append_atom, it runs once for each of millions of rows.
#include "credence/report/brief.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "credence/report/ordering.hpp"

namespace credence {
namespace {

constexpr auto breaks_a_word = [] {
  std::array<bool, 256> table{};
  for (std::size_t byte = 0; byte <= ' '; ++byte) table[byte] = true;
  for (const char byte : std::string_view("(),\"\\\x7f")) table[static_cast<unsigned char>(byte)] = true;
  return table;
}();

void append_name(std::string& out, std::string_view name) {
  bool broken = name.empty();
  for (const char byte : name) broken |= breaks_a_word[static_cast<unsigned char>(byte)];
  if (broken) {
    fmt::format_to(std::back_inserter(out), "{:?}", name);
  } else {
    out += name;
  }
}

void append_arguments(std::string& out, const AtomSpace& space, std::span<const AtomId> arguments) {
  out += '(';
  for (const AtomId& argument : arguments) {
    if (&argument != arguments.data()) out += ", ";
    append_brief(out, space, argument);
  }
  out += ')';
}

bool goes_without_saying(Type type) {
  return type == Type::Concept || type == Type::Predicate || type == Type::Variable || type == Type::Number;
}

bool declares_no_types(const AtomSpace& space, AtomId declaration) {
  return std::ranges::all_of(space.children(declaration),
                             [&](AtomId part) { return space.type(part) == Type::Variable; });
}

/// A theory's clause reads as its conditions and its weight; the rest of it is for the predictor.
bool append_clause(std::string& out, const AtomSpace& space, AtomId clause) {
  const auto parts = space.children(clause);
  const auto part = [&](std::string_view type) {
    return std::ranges::find(parts, type, [&](AtomId one) { return space.type_name(space.type(one)); });
  };
  if (part("Given") == parts.end() || part("Weight") == parts.end()) return false;
  append_arguments(out.append("Clause"), space, space.children(*part("Given")));
  for (const AtomId weight : space.children(*part("Weight")))
    append_brief(out.append(", weight "), space, weight);
  return true;
}

}  // namespace

void append_brief(std::string& out, const AtomSpace& space, AtomId atom) {
  const Type type = space.type(atom);
  if (space.is_node(atom)) {
    if (!goes_without_saying(type)) out.append(space.type_name(type)).push_back(':');
    return append_name(out, space.name(atom));
  }

  const auto children = space.children(atom);
  if (type == Type::Evaluation && children.size() == 2 && space.is_node(children[0]) &&
      space.type(children[1]) == Type::List) {
    append_brief(out, space, children[0]);
    return append_arguments(out, space, space.children(children[1]));
  }

  if (type == Type::ImplicationScope && children.size() == 3 && declares_no_types(space, children[0])) {
    append_brief(out, space, children[1]);
    return append_brief(out.append(" ⇒ "), space, children[2]);
  }

  if (type >= Type::first_registered && space.type_name(type) == "Clause" && append_clause(out, space, atom))
    return;

  out += space.type_name(type);
  if (!space.is_unordered(type)) return append_arguments(out, space, children);
  std::vector<AtomId> members(children.begin(), children.end());
  std::ranges::sort(members, [&](AtomId first, AtomId second) { return reads_before(space, first, second); });
  append_arguments(out, space, members);
}

std::string to_brief(const AtomSpace& space, AtomId atom) {
  std::string text;
  append_brief(text, space, atom);
  return text;
}

}  // namespace credence
