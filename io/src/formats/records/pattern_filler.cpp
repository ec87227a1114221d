// Walks each pattern twice: to see that its cells are filled, and then to build it.
#include "formats/records/pattern_filler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "credence/io/times.hpp"
#include "formats/records/plain_values.hpp"
#include "formats/records/record_reader.hpp"
#include "text/input.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

/// How R, pandas, spreadsheets and databases write a missing value.
constexpr auto usual_missing_cells = std::to_array<std::string_view>(
    {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N"});

/// Rows are named after their table, so that those of two tables stay apart.
std::string row_stem_of(const Document& document) {
  if (document.file == standard_input) return "row_";
  const std::string name = std::filesystem::path(document.file).filename().string();
  return name.substr(0, name.find('.', 1)) + '_';
}

}  // namespace

PatternFiller::PatternFiller(const Document& document, Piece& piece, const TableLayout& layout)
    : document_(document),
      piece_(piece),
      layout_(layout),
      row_name_(layout.numbers_rows() ? row_stem_of(document) : ""),
      row_stem_size_(row_name_.size()) {}

void PatternFiller::start_row(const RowOfCells& row) {
  row_ = row;
  if (row_stem_size_ != 0) {
    row_name_.resize(row_stem_size_);
    append_number(row_name_, row.number);
  }
  for (const std::size_t key : layout_.keys) {
    blamed_ = key;
    if (cell(key).empty())
      throw Error(Error::Kind::Input, "the key is missing; each row needs one to name its case");
  }
}

std::span<const Batch::Ref> PatternFiller::atoms_of(const RowFact& fact) {
  atoms_.clear();
  list_ = FactPattern::absent;
  if (!is_filled(fact.pattern)) {
    if (fact.needs_cells) piece_.warn(row_.offset, "a fact is left out where one of its cells is empty");
    return {};
  }
  if (fact.separator == '\0') return {&atoms_.emplace_back(atom_of(fact.pattern)), 1};
  for (std::string_view items = cell(fact.list); !items.empty();) {
    list_ = fact.list;
    item_ = items.substr(0, items.find(fact.separator));
    items.remove_prefix(std::min(item_.size() + 1, items.size()));
    if (!item_.empty()) atoms_.push_back(atom_of(fact.pattern));
  }
  return atoms_;
}

std::string_view PatternFiller::cell(std::size_t column) const {
  if (column < row_.cells.size()) return column == list_ ? item_ : row_.cells[column];
  return column == FactPattern::row_name ? std::string_view(row_name_) : std::string_view();
}

bool PatternFiller::is_filled(const FactPattern& pattern) {
  if (pattern.kind != FactPattern::Kind::Cell)
    return std::ranges::all_of(pattern.parts, [&](const FactPattern& part) { return is_filled(part); });
  const std::string_view text = cell(pattern.column);
  return !text.empty() && (std::ranges::count(layout_.keys, pattern.column) != 0 || !is_missing(text));
}

bool PatternFiller::is_missing(std::string_view text) {
  const std::vector<std::string>& declared = document_.options.table.missing;
  if (!declared.empty()) return std::ranges::find(declared, text) != declared.end();
  if (text.size() > 4 || is_digit(text.front()) || layout_.is_known_export ||
      std::ranges::find(usual_missing_cells, text) == usual_missing_cells.end())
    return false;
  piece_.warn(row_.offset,
              fmt::format("the cell '{}' is taken as empty; if it is a name, pass --missing ''", text));
  return true;
}

Batch::Ref PatternFiller::atom_of(const FactPattern& pattern) {
  if (pattern.kind == FactPattern::Kind::Relation) return relation_of(pattern);
  const Type type = pattern.type.empty() ? Type::Concept : piece_.batch.type(pattern.type);
  if (pattern.kind != FactPattern::Kind::Link) return node_of(pattern, type);
  const std::size_t start = stack_.size();
  for (const FactPattern& part : pattern.parts) stack_.push_back(atom_of(part));
  const Batch::Ref link = piece_.batch.link(type, std::span(stack_).subspan(start));
  stack_.resize(start);
  return link;
}

Batch::Ref PatternFiller::relation_of(const FactPattern& pattern) {
  const std::size_t start = stack_.size();
  for (const FactPattern& part : std::span(pattern.parts).subspan(1)) stack_.push_back(atom_of(part));
  const std::string_view relation = text_of(pattern.parts.front());
  const Batch::Ref fact = add_fact(piece_.batch, mapped_link_type(piece_, document_.options, relation),
                                   relation, std::span(stack_).subspan(start));
  stack_.resize(start);
  return fact;
}

Batch::Ref PatternFiller::node_of(const FactPattern& pattern, Type type) {
  const std::string_view text = text_of(pattern);
  const bool is_value =
      pattern.kind == FactPattern::Kind::Cell && !layout_.is_known_export && is_digit(text.back());
  return piece_.batch.node(type, is_value ? plain_value(text) : text);
}

std::string_view PatternFiller::plain_value(std::string_view cell) {
  if (respell_number(cell, layout_.separator == ';', plain_)) return plain_;
  if (!is_local_date(cell)) return cell;
  try {
    const Time date = parse_time(cell);
    plain_.clear();
    append_time(plain_, date);
    return plain_;
  } catch (const Error&) {
    piece_.warn(row_.offset,
                "a date in this row is ambiguous or impossible, so it stays a name, which rules cannot "
                "compare; write year, month and day, as in 2024-03-01");
    return cell;
  }
}

std::string_view PatternFiller::text_of(const FactPattern& pattern) {
  if (pattern.kind != FactPattern::Kind::Cell) return pattern.text;
  return cell(blamed_ = pattern.column);
}

}  // namespace credence
