// Names and places as the page shows them.
#include "page/json.hpp"

#include "credence/io/brief.hpp"
#include "credence/io/labels.hpp"
#include "credence/io/reader.hpp"
#include "credence/report/text.hpp"
#include "tuning.hpp"

namespace credence {

std::string clipped(std::string_view text) {
  if (text.size() <= 2 * paged::name_ends) return std::string(text);
  const auto start_of_character = [&](std::size_t at) {
    while (at > 0 && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) --at;
    return at;
  };
  return std::string(text.substr(0, start_of_character(paged::name_ends)))
      .append(" … ")
      .append(text.substr(start_of_character(text.size() - paged::name_ends)));
}

std::string page_name(const AtomSpace& space, AtomId atom) {
  return clipped(to_labelled(Labels(space), atom));
}

std::string name_of_predicate(const AtomSpace& space, AtomId predicate) {
  if (!space.is_node(predicate)) return page_name(space, predicate);
  const std::string_view label = Labels(space).of(predicate);
  return clipped(label.empty() ? space.name(predicate) : label);
}

std::string page_place(Citation citation) {
  citation.file = shown_source(citation.file);
  return clipped(show_place(citation));
}

Record page_fact(const Fact& fact) {
  Record shown{{"name", clipped(fact.atom.labelled)}};
  if (!fact.citations.empty()) shown["place"] = page_place(fact.citations[0]);
  return shown;
}

}  // namespace credence
