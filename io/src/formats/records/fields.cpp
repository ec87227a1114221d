// The names of fields.
#include "formats/records/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "credence/atomspace/suggest.hpp"
#include "store/content_hash.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

/// In the order of `Field`. The first name of each is the one that exports use.
constexpr std::array<std::array<std::string_view, 8>, field_count> field_names{{
    {"head", "subject", "from", "headentity", "entity1", "node1", "subj"},
    {"relation", "predicate", "relationship", "property", "edge", "rel", "pred"},
    {"tail", "object", "to", "tailentity", "entity2", "node2", "obj", "target"},
    {"strength", "score", "probability", "prob", "weight"},
    {"confidence", "conf"},
    {"source"},
    {"count"},
    {"linktype"},
    {"atom"},
    {"histogram"},
    {"conclusion"},
    {"causenumber"},
    {"negated", "isnegated", "negation", "predicatemodifier"},
    {"time"},
}};

}  // namespace

std::uint64_t digest_of_cell(std::uint64_t column, std::string_view text) {
  return text.empty() ? 0 : mix_hash(column, text_hash(text));
}

std::string letters_and_digits(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase_if(plain, [](char byte) { return (byte < 'a' || byte > 'z') && (byte < '0' || byte > '9'); });
  return plain;
}

std::string_view name_of(Field field) { return field_names[index_of(field)].front(); }

std::optional<Field> field_named(std::string_view name) {
  const std::string plain = letters_and_digits(name);
  for (std::size_t field = 0; field < field_count && !plain.empty(); ++field) {
    if (std::find(field_names[field].begin(), field_names[field].end(), plain) != field_names[field].end()) {
      return static_cast<Field>(field);
    }
  }
  return std::nullopt;
}

std::optional<Field> field_hinted_by(std::string_view name) {
  if (const auto field = field_named(name)) return field;
  const std::string plain = letters_and_digits(name);
  if (plain == "h" || plain == "s" || plain == "src") return Field::Head;
  if (plain == "r" || plain == "p") return Field::Relation;
  if (plain == "t" || plain == "o" || plain == "dst") return Field::Tail;
  for (const std::string_view suffix : {"id", "name", "label", "type", "node", "entity", "uri"}) {
    if (plain.ends_with(suffix)) return field_named(plain.substr(0, plain.size() - suffix.size()));
  }
  return std::nullopt;
}

bool is_column_word(std::string_view name) {
  constexpr auto words = std::to_array<std::string_view>(
      {"attribute", "category", "child", "class", "col",   "column", "concept", "entity",
       "field",     "id",       "item",  "key",   "label", "link",   "name",    "node",
       "parent",    "term",     "thing", "type",  "value", "verb"});
  std::string plain = letters_and_digits(name);
  plain.erase(plain.find_last_not_of("0123456789") + 1);
  return std::find(words.begin(), words.end(), plain) != words.end() ||
         (plain.size() > 1 && field_hinted_by(plain));
}

bool marks_answers(std::string_view name) {
  return name == "interval" || name == "low" || name == "asserted" || name == "query";
}

std::string unknown_field_warning(std::string_view kind, std::string_view name) {
  std::vector<std::string> known;
  for (const auto& names : field_names) known.emplace_back(names.front());
  const std::string plain = letters_and_digits(name);
  std::string hint = did_you_mean(name, known);
  if (plain == "date" || plain == "datetime" || plain == "timestamp")
    hint = "; --time takes the times from it";
  if (field_named(name.substr(0, name.find(':'))) == Field::Strength)
    hint = "; --strength takes the strengths from it";
  return fmt::format("the {} {} is ignored{}", kind, quoted_for_message(name), hint);
}

}  // namespace credence
