// Compares the first row with those below it, and the columns with each other.
#include "formats/records/misread_tables.hpp"

#include <array>
#include <cmath>
#include <functional>
#include <set>

#include "formats/records/fields.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

using SampleRows = std::span<const SampleRow>;

constexpr std::size_t head_column = 0;
constexpr std::size_t relation_column = 1;
constexpr std::size_t tail_column = 2;

template <class Test>
bool all_in_column(SampleRows rows, std::size_t column, const Test& test) {
  return std::ranges::all_of(
      rows, [&](const SampleRow& row) { return column < row.cells.size() && test(row.cells[column]); });
}

std::multiset<std::string_view> cells_in_column(SampleRows rows, std::size_t column) {
  std::multiset<std::string_view> cells;
  for (const SampleRow& row : rows) cells.insert(row.cells[column]);
  return cells;
}

std::span<const std::string> names_in(const SampleRow& row) {
  return std::span(row.cells).first(tail_column + 1);
}

bool has_digit(const std::string& cell) { return std::ranges::any_of(cell, is_digit); }
bool is_capitalised(const std::string& cell) { return cell[0] >= 'A' && cell[0] <= 'Z'; }

/// The names of a fact tend to come again, and those of columns do not.
bool stands_apart(const SampleRow& first, SampleRows below) {
  return std::ranges::none_of(below, [&](const SampleRow& row) {
    return std::ranges::find_first_of(names_in(row), names_in(first)) != names_in(row).end();
  });
}

bool heads_digits(const SampleRow& first, SampleRows below, std::size_t column) {
  const std::string& cell = first.cells[column];
  return !cell.empty() && !has_digit(cell) && all_in_column(below, column, has_digit);
}

/// A word above numbers, dates or ids, or capitals above relations that have none.
bool differs_in_kind(const SampleRow& first, SampleRows below) {
  for (std::size_t column = 0; column < first.cells.size(); ++column) {
    if (heads_digits(first, below, column)) return true;
  }
  return std::ranges::all_of(names_in(first), is_capitalised) &&
         all_in_column(below, relation_column, std::not_fn(is_capitalised));
}

/// Whether it ends in a noun that stands for relations, as "display_relation" does. A relation is a verb.
bool names_relations(const std::string& cell) {
  constexpr auto nouns =
      std::to_array<std::string_view>({"relation", "relationship", "predicate", "interaction", "association",
                                       "connection", "edgetype", "relationtype", "interactiontype", "verb"});
  return std::ranges::any_of(nouns,
                             [plain = letters_and_digits(cell)](auto noun) { return plain.ends_with(noun); });
}

/// Whether the rows have names in common, so that a row which shares none is the odd one.
bool hang_together(SampleRows rows) {
  const auto relations = cells_in_column(rows, relation_column);
  if (std::ranges::all_of(relations, [&](auto name) { return relations.count(name) > 1; })) return true;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (stands_apart(rows[at], rows.first(at)) && stands_apart(rows[at], rows.subspan(at + 1))) return false;
  }
  return true;
}

void check_first_row(const SampleRow& first, SampleRows below, std::vector<Remark>& warnings) {
  if (first.holds_a_number()) return;
  const bool apart = below.size() >= 2 && stands_apart(first, below);
  if (std::ranges::count_if(names_in(first), is_column_word) >= 2 ||
      (apart && differs_in_kind(first, below))) {
    throw Fault({first.offset,
                 "this looks like a header, but it does not name the head, relation and tail; if it is a "
                 "fact, put the header head, relation, tail above it"});
  }
  if ((apart && hang_together(below)) ||
      (names_relations(first.cells[relation_column]) && stands_apart(first, below))) {
    warnings.push_back(
        {first.offset,
         "this may be a header, since its names are not met below, but it is read as a fact; a "
         "header names head, relation and tail"});
  }
}

/// Two nodes and a number, as opposed to a relation with a number for its tail, such as an age.
bool are_weighted_edges(SampleRows rows) {
  const auto is_number = [](const std::string& cell) { return parse_number(cell).has_value(); };
  const auto is_whole = [](const std::string& cell) { return std::ranges::all_of(cell, is_digit); };
  const auto weight = [](std::string cell) {
    std::ranges::replace(cell, ',', '.');
    return parse_number(cell);
  };
  if (!all_in_column(rows, tail_column, weight)) return false;
  const bool whole = all_in_column(rows, tail_column, is_whole);
  // Graphs for link prediction number their entities and their relations alike.
  if (whole && all_in_column(rows, head_column, is_number)) return false;
  const auto heads = cells_in_column(rows, head_column);
  const auto seconds = cells_in_column(rows, relation_column);
  if (std::ranges::any_of(seconds, [&](auto name) { return heads.contains(name); })) return true;
  return !whole && *seconds.begin() != *seconds.rbegin() &&
         all_in_column(rows, tail_column, [&](const auto& cell) { return std::abs(*weight(cell)) <= 1; });
}

}  // namespace

bool SampleRow::holds_a_number() const {
  return std::ranges::any_of(cells, [](const std::string& cell) { return parse_number(cell).has_value(); });
}

bool looks_like_a_header(std::span<const SampleRow> rows) {
  const SampleRow& first = rows.front();
  const SampleRows below = rows.subspan(1);
  if (first.holds_a_number()) return false;
  if (std::ranges::count_if(first.cells, is_column_word) >= 2) return true;
  for (std::size_t column = 0; column < first.cells.size() && !below.empty(); ++column) {
    if (heads_digits(first, below, column)) return true;
  }
  return false;
}

void check_rows_are_triples(std::span<const SampleRow> rows, std::vector<Remark>& warnings) {
  // A short row is refused when it is read, with a better message.
  if (rows.empty() || !std::ranges::all_of(rows, &SampleRow::could_be_a_fact)) return;
  check_first_row(rows.front(), rows.subspan(1), warnings);
  if (are_weighted_edges(rows)) {
    throw Fault({rows.front().offset,
                 "these rows look like two nodes and a weight, with no relation; if "
                 "the second is the relation, put the header head, relation, tail above them"});
  }
}

bool swallows_rows(std::string_view cell, char separator, std::size_t columns) {
  return cell.find_first_of("\r\n") != std::string_view::npos &&
         static_cast<std::size_t>(std::ranges::count(cell, separator)) + 1 >= columns;
}

bool may_swallow_a_row(std::string_view cell, char separator, std::size_t cells_after) {
  const std::string_view later = cell.substr(std::min(cell.find_first_of("\r\n"), cell.size()));
  const auto separators = static_cast<std::size_t>(std::ranges::count(later, separator));
  return separators != 0 && separators + cells_after >= tail_column;
}

}  // namespace credence
