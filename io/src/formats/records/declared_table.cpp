// Finds the columns that a meaning names, and puts their numbers in its patterns.
#include "formats/records/declared_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "credence/atomspace/suggest.hpp"
#include "credence/io/composed.hpp"
#include "formats/atomese_heads.hpp"
#include "store/type_registry.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

/// Beside --fact, a column gives one of these only under a name that can mean nothing else. A `weight` may
/// well be in kilograms.
constexpr std::array value_fields{Field::Strength, Field::Confidence, Field::Count,
                                  Field::Source,   Field::Negated,    Field::Time};

/// The N of "$N".
std::optional<std::size_t> column_number(std::string_view name) {
  if (!name.starts_with('$')) return std::nullopt;
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(name.begin() + 1, name.end(), number);
  return error == std::errc() && end == name.end() ? std::optional(number) : std::nullopt;
}

bool is_builtin_link(std::string_view name) {
  const std::optional<Head> head = read_head(name);
  const std::optional<Type> type = head ? find_builtin_type(head->type) : std::nullopt;
  return type && !is_builtin_node(*type);
}

class ColumnBinder {
 public:
  ColumnBinder(TableLayout& layout, std::size_t offset, UnknownColumn unknown)
      : layout_(layout), offset_(offset), unknown_(unknown) {}

  [[nodiscard]] bool is_used(std::size_t column) const { return used_.contains(column); }

  std::size_t require(std::string_view name) {
    const std::optional<std::size_t> column = find(name);
    if (!column && unknown_ == UnknownColumn::Refuse) refuse_unknown(name);
    used_.insert(column.value_or(FactPattern::absent));
    return column.value_or(FactPattern::absent);
  }

  FactPattern bind(FactPattern pattern) {
    using enum FactPattern::Kind;
    if (pattern.kind == Word || pattern.kind == Quoted) return bind_argument(std::move(pattern));
    const bool has_head = pattern.kind == Relation;
    for (FactPattern& part : std::span(pattern.parts).subspan(has_head ? 1 : 0)) part = bind(std::move(part));
    return has_head ? bind_head(std::move(pattern)) : pattern;
  }

 private:
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const {
    const std::optional<std::size_t> number = column_number(name);
    if (!number) return column_named(layout_.header, name);
    if (*number == 0) return FactPattern::row_name;
    return *number <= layout_.columns.size() ? std::optional(*number - 1) : std::nullopt;
  }

  FactPattern bind_argument(FactPattern word) {
    const bool is_quoted = word.kind == FactPattern::Kind::Quoted;
    if (is_quoted ? std::ranges::count(layout_.header, word.text) == 0
                  : parse_number(word.text) && !find(word.text)) {
      word.kind = FactPattern::Kind::Name;
    } else {
      word.kind = FactPattern::Kind::Cell;
      word.column = require(word.text);
    }
    return word;
  }

  /// In `age(name, age)` the column is an argument, so the head is the relation and not its cells.
  FactPattern bind_head(FactPattern fact) {
    FactPattern& head = fact.parts.front();
    const bool is_bare = head.kind == FactPattern::Kind::Word;
    if (is_bare && is_builtin_link(head.text) && std::ranges::count(layout_.header, head.text) == 0) {
      fact.kind = FactPattern::Kind::Link;
      fact.type = read_head(head.text)->type;
      fact.parts.erase(fact.parts.begin());
      return fact;
    }
    const std::optional<std::size_t> column = is_bare ? find(head.text) : std::nullopt;
    bool has_other_use = column && *column < layout_.columns.size() && layout_.columns[*column];
    fact.walk([&](const FactPattern& part) {
      has_other_use = has_other_use || (part.kind == FactPattern::Kind::Cell && part.column == column);
    });
    const bool is_cell = is_bare && (column_number(head.text) || (column && !has_other_use));
    head = is_cell ? FactPattern::cell(require(head.text)) : FactPattern::name(head.text);
    return fact;
  }

  [[noreturn]] void refuse_unknown(std::string_view name) const {
    constexpr std::size_t most_listed = 12;
    std::string hint = did_you_mean(name, layout_.header);
    if (column_number(name) || layout_.header.empty()) {
      hint = fmt::format("; the table has $1 to ${}", layout_.columns.size());
    } else if (hint.empty()) {
      std::vector<std::string> names;
      for (const std::string& known : layout_.header) {
        if (names.size() < most_listed) names.push_back(quoted_for_message(known));
      }
      hint = fmt::format(
          "; the header has {}{}. $0 names each row by its number, and in a fact, a name that is "
          "no column needs double quotes",
          fmt::join(names, ", "), names.size() < layout_.header.size() ? " and more" : "");
    }
    throw Fault({offset_, fmt::format("there is no column {}{}", quoted_for_message(name), hint)});
  }

  TableLayout& layout_;
  std::size_t offset_;
  UnknownColumn unknown_;
  std::set<std::size_t> used_;
};

void list_columns(const FactPattern& pattern, std::vector<std::string>& columns) {
  for (const FactPattern& part : pattern.parts) {
    const bool is_head = pattern.kind == FactPattern::Kind::Relation && &part == pattern.parts.data();
    if (part.kind == FactPattern::Kind::Word &&
        (is_head ? column_number(part.text).has_value() : !parse_number(part.text)))
      columns.push_back(part.text);
    if (part.kind == FactPattern::Kind::Quoted && !is_head) columns.push_back('"' + part.text);
    list_columns(part, columns);
  }
}

}  // namespace

std::optional<std::size_t> column_named(std::span<const std::string> header, std::string_view name) {
  const auto plain = [](std::string_view text) {
    // Letters beyond ASCII are letters too.
    std::string letters = lower_case(is_ascii(text) || !is_utf8(text) ? std::string(text) : composed(text));
    std::erase_if(letters,
                  [](char byte) { return (byte & 0x80) == 0 && !is_letter(byte) && !is_digit(byte); });
    return letters;
  };
  const auto without_type = [&](std::string_view text) { return plain(text.substr(0, text.find(':'))); };
  const std::string wanted = plain(name);
  auto found = std::ranges::find(header, name);
  if (found == header.end() && !wanted.empty()) found = std::ranges::find(header, wanted, plain);
  if (found == header.end() && !wanted.empty()) found = std::ranges::find(header, wanted, without_type);
  return found == header.end() ? std::nullopt : std::optional<std::size_t>(found - header.begin());
}

DeclaredTable::DeclaredTable(const TableMeaning& meaning) : meaning_(meaning), columns_(meaning.keys) {
  for (const std::string& text : meaning.facts) {
    for (FactPattern& pattern : parse_fact_patterns(text))
      list_columns(patterns_.emplace_back(std::move(pattern)), columns_);
  }
  for (const std::string& column : {meaning.strength, meaning.time}) {
    if (!column.empty()) columns_.push_back(column);
  }
}

bool DeclaredTable::needs_header() const {
  return !meaning_.keys.empty() || std::ranges::any_of(columns_, [](const std::string& name) {
    return !column_number(name) && !name.starts_with('"');
  });
}

std::size_t DeclaredTable::least_width() const {
  std::size_t width = 0;
  for (const std::string& name : columns_) width = std::max(width, column_number(name).value_or(0));
  return width;
}

std::size_t DeclaredTable::count_found(std::span<const std::string> header) const {
  return std::ranges::count_if(columns_, [&](const std::string& name) {
    return name.starts_with('"') ? std::ranges::count(header, name.substr(1)) != 0
                                 : !column_number(name) && column_named(header, name);
  });
}

bool DeclaredTable::is_for_another_table(std::span<const std::string> header) const {
  return count_found(header) == 0 && std::ranges::all_of(columns_, [&](const std::string& name) {
           return !column_number(name) && did_you_mean(name, header).empty();
         });
}

void DeclaredTable::assign_values(TableLayout& layout, std::size_t offset, UnknownColumn unknown) const {
  for (const auto& [field, name] :
       {std::pair{Field::Strength, meaning_.strength}, std::pair{Field::Time, meaning_.time}}) {
    if (name.empty()) continue;
    const std::size_t column = ColumnBinder(layout, offset, unknown).require(name);
    if (layout.has(field)) layout.columns[layout.column_of(field)].reset();
    if (column < layout.columns.size()) layout.columns[column] = field;
  }
  layout.gives_strengths = layout.has(Field::Strength) || !meaning_.strength.empty();
  layout.requires_dates = !meaning_.time.empty();
}

void DeclaredTable::lay_out(TableLayout& layout, std::size_t offset, UnknownColumn unknown) const {
  std::ranges::fill(layout.columns, std::nullopt);
  assign_values(layout, offset, unknown);
  ColumnBinder binder(layout, offset, unknown);
  for (const FactPattern& pattern : patterns_) layout.facts.push_back({binder.bind(pattern), true});
  std::vector<FactPattern> keys;
  for (const std::string& key : meaning_.keys)
    keys.push_back(FactPattern::cell(layout.keys.emplace_back(binder.require(key))));

  for (std::size_t column = 0; column < layout.header.size(); ++column) {
    if (binder.is_used(column) || layout.columns[column]) continue;
    const std::string& name = layout.header[column];
    if (keys.empty()) {
      const std::string word = letters_and_digits(name);
      for (const Field field : value_fields) {
        const bool is_named =
            word == name_of(field) || (field == Field::Strength && (word == "probability" || word == "prob"));
        if (is_named && !layout.has(field)) layout.columns[column] = field;
      }
    } else if (name.empty()) {
      layout.warnings.push_back(
          {offset, fmt::format("the column ${} has no name, and is ignored", column + 1)});
    } else {
      FactPattern fact = FactPattern::relation(keys);
      fact.parts.insert(fact.parts.begin(), FactPattern::name(name));
      fact.parts.push_back(FactPattern::cell(column));
      layout.facts.push_back({std::move(fact)});
    }
  }
  layout.gives_strengths = layout.gives_strengths || layout.has(Field::Strength);
  layout.has_triples = false;
  for (std::size_t column = 0; column < layout.header.size() && keys.empty() && !layout.gives_strengths;
       ++column) {
    if (!binder.is_used(column) && field_named(layout.header[column]) == Field::Strength)
      layout.warnings.push_back({offset, unknown_field_warning("column", layout.header[column])});
  }
  if (layout.facts.empty() && unknown == UnknownColumn::Refuse)
    throw Fault({offset, "the table has no column beside its key, so it states nothing"});
}

}  // namespace credence
