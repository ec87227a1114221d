// Prints atoms and statements as Atomese.
#include "formats/atomese_writer.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "credence/io/atomese.hpp"
#include "formats/atomese_heads.hpp"
#include "formats/lexer.hpp"
#include "formats/written_value.hpp"

namespace credence {
namespace {

void append_head(std::string& out, const AtomSpace& space, AtomId atom) {
  const Type type = space.type(atom);
  const std::string_view name = space.type_name(type);
  out += '(';
  out += name;
  if (type >= Type::first_registered) out += suffix_to_print(name, space.is_node(atom));
}

void append_name(std::string& out, const AtomSpace& space, AtomId node) {
  out += ' ';
  append_quoted(out, space.name(node));
}

void append_members(std::string& out, const AtomSpace& space, AtomId link) {
  const std::span<const AtomId> members = space.children(link);
  for (const AtomId member : members) space.prefetch(member);
  const bool sorted = members.size() > 1 && space.is_unordered(space.type(link));
  const std::size_t begin = out.size();
  boost::container::small_vector<std::size_t, 4> ends;
  for (const AtomId member : members) {
    out += ' ';
    append_atom(out, space, member);
    if (sorted) ends.push_back(out.size() - begin);
  }
  if (!sorted) return;

  const std::string printed = out.substr(begin);
  boost::container::small_vector<std::string_view, 4> texts;
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    texts.emplace_back(printed.data() + start, end - start);
    start = end;
  }
  std::sort(texts.begin(), texts.end());
  out.resize(begin);
  for (const std::string_view text : texts) out += text;
}

}  // namespace

void append_valued_atom(std::string& out, const AtomSpace& space, AtomId atom, const Statement& statement,
                        std::span<const float> histogram) {
  const bool node = space.is_node(atom);
  append_head(out, space, atom);
  if (node) append_name(out, space, atom);
  // A link without a truth value would read as a fact.
  if (statement.value.known() || !node) {
    out += " (";
    append_value(out, statement, histogram, space.k(), {" ", " "});
    out += ')';
  }
  append_members(out, space, atom);
  out += ')';
}

void append_atom(std::string& out, const AtomSpace& space, AtomId atom) {
  append_head(out, space, atom);
  if (space.is_node(atom)) {
    append_name(out, space, atom);
  } else {
    append_members(out, space, atom);
  }
  out += ')';
}

std::string concept_text(std::string_view name) {
  std::string text = "(Concept ";
  append_quoted(text, name);
  return text + ')';
}

std::string to_atomese(const AtomSpace& space, AtomId atom) {
  std::string text;
  append_atom(text, space, atom);
  return text;
}

}  // namespace credence
