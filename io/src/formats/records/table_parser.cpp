// Reads the rows of a TSV or CSV table, whose layout is known, in parallel.
#include <fmt/format.h>

#include <algorithm>

#include "credence/io/spreadsheet.hpp"
#include "formats/parsers.hpp"
#include "formats/records/cells.hpp"
#include "formats/records/declared_table.hpp"
#include "formats/records/misread_tables.hpp"
#include "formats/records/record_reader.hpp"
#include "formats/records/table_layout.hpp"
#include "formats/records/totals_row.hpp"

namespace credence {
namespace {

/// Tables that were joined end to end repeat their header.
bool repeats_header(const CellReader& cells, const TableLayout& layout) {
  if (cells.size() != layout.header.size()) return false;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (cells[cell] != layout.header[cell]) return false;
  }
  return true;
}

/// Spares nearly all rows the test for a header: theirs is a relation that was seen before, and names no
/// field.
class HeaderFilter {
 public:
  explicit HeaderFilter(const TableLayout& layout) : column_(layout.column_of(Field::Relation)) {}

  bool may_be_header(const CellReader& cells) {
    if (column_ >= cells.size()) return false;
    const std::string_view relation = cells[column_];
    std::string& seen = seen_[std::hash<std::string_view>()(relation) % seen_.size()];
    if (seen == relation) return false;
    if (field_named(relation)) return true;
    seen = relation;
    return false;
  }

 private:
  std::size_t column_;
  std::array<std::string, 1024> seen_;
};

/// A declared table without a header may have rows of any length.
void check_width(const CellReader& cells, const TableLayout& layout) {
  if (cells.size() <= layout.columns.size() || (layout.header.empty() && !layout.has_triples)) return;
  throw Fault({cells.cell_offset(layout.columns.size()),
               layout.header.empty()
                   ? "too many cells; without a header, a row is head, relation, tail, and then strength, "
                     "confidence and source" +
                         layout.advice
                   : "this cell has no column in the header; a cell that holds the separator needs quotes"});
}

/// The cells without the apostrophes that guard them in a spreadsheet. `scratch` holds them if any has one.
std::span<const std::string_view> texts_of(const CellReader& cells, std::vector<std::string_view>& scratch) {
  const std::span<const std::string_view> all = cells.cells();
  if (std::ranges::none_of(all, [](std::string_view cell) { return cell.starts_with('\''); })) return all;
  scratch.resize(all.size());
  std::ranges::transform(all, scratch.begin(), text_of_cell);
  return scratch;
}

/// Free text, such as a note or an address, may well have several lines with commas, and only gets a warning.
void check_quotes(const CellReader& cells, const TableLayout& layout, Piece& piece) {
  const std::size_t columns = std::max<std::size_t>(layout.header.size(), 3);
  for (std::size_t cell = 0; cell < std::min(cells.size(), layout.columns.size()); ++cell) {
    const std::optional<Field> field = layout.columns[cell];
    if (field == Field::Atom) continue;
    if (!swallows_rows(cells[cell], layout.separator, columns)) {
      if (may_swallow_a_row(cells[cell], layout.separator, cells.size() - cell - 1))
        piece.warn(cells.row_offset(), stray_quote_message);
      continue;
    }
    const bool prose =
        !field || cells[cell].find(std::string{layout.separator, ' '}) != std::string_view::npos;
    const bool free_text = field == Field::Source || (prose && layout.separator != '\t');
    if (!free_text) throw Fault({cells.cell_offset(cell), std::string(stray_quote_message)});
    piece.warn(cells.row_offset(), stray_quote_message);
  }
}

/// From the first lines, with some to spare.
std::size_t estimate_rows(std::string_view text) {
  const std::string_view sample = text.substr(0, 4096);
  const auto lines = static_cast<std::size_t>(std::count(sample.begin(), sample.end(), '\n'));
  return std::min(text.size() * (lines + lines / 8 + 1) / (sample.size() + 1), text.size() / 16);
}

/// `count` counts the rows of all pieces, if they are numbered.
Piece parse_rows(const Document& document, const TableLayout& layout, const Stretch& stretch,
                 std::size_t* count) {
  Piece piece;
  if (count != nullptr) parse_only_in_order(stretch, piece);
  RecordReader records(document, piece, layout);
  CellReader cells(document.text_of(stretch), stretch.begin, layout.separator);
  HeaderFilter filter(layout);
  // A plain fact makes two nodes, a List and an Evaluation.
  const std::string_view text = document.text.substr(stretch.begin, stretch.end - stretch.begin);
  const std::size_t rows =
      std::min(estimate_rows(text) * (layout.facts.size() + (layout.has_triples ? 1 : 0)), text.size() / 2);
  piece.batch.reserve({.atoms = 4 * rows, .name_bytes = text.size(), .members = 4 * rows, .claims = rows});
  piece.batch.row_digests().reserve(rows);
  std::vector<std::string_view> scratch;

  try {
    while (cells.next_row(stretch.end)) {
      if (repeats_header(cells, layout) ||
          (layout.has_triples && filter.may_be_header(cells) && is_later_header(cells, layout)))
        continue;
      if (cells.has_quoted_cells()) check_quotes(cells, layout, piece);
      check_width(cells, layout);
      records.read_row(
          {texts_of(cells, scratch), cells.row_offset(), cells.row_line(), count != nullptr ? ++*count : 0});
    }
  } catch (const Error& error) {
    // A bad strength, or any bad cell where no header says what it is, may come of a table of another kind.
    const bool is_in_doubt =
        error.kind() == Error::Kind::Input && (layout.header.empty() || records.blamed() == Field::Strength);
    throw Fault({cells.cell_offset(records.blamed_column()),
                 error.message() + (is_in_doubt ? layout.advice : ""), error.kind()});
  }
  if (const auto row = cells.commented_row())
    piece.warn(*row,
               "a row that opens with '# ' is a comment; if it is a fact, put its first cell in quotes");
  piece.end = cells.offset();
  piece.lines = cells.line();
  return piece;
}

}  // namespace

Parsed parse_table(const Document& document) {
  TableLayout layout;
  try {
    layout = find_layout(document.text, DeclaredTable(document.options.table));
    check_rows_are_triples(layout.first_rows, layout.warnings);
    if (!layout.header.empty()) warn_of_lone_confidence(layout, layout.first_row);
  } catch (Fault& fault) {
    fault.remark.message += layout.advice;
    throw document.error_of(fault);
  }
  Parsed parsed;
  layout.warnings.resize(std::min(layout.warnings.size(), most_warnings));
  for (const Remark& remark : layout.warnings)
    parsed.warnings.push_back({remark.message, document.locate(remark.offset)});
  std::size_t rows = 0;
  std::size_t* const count = layout.numbers_rows() ? &rows : nullptr;
  Document cases = document;
  if (const auto totals =
          document.options.table.gives_facts() ? find_totals_row(document.text, layout) : std::nullopt) {
    parsed.warnings.push_back(
        {"this row holds the totals of those above it, and is left out", document.locate(*totals)});
    cases.text = document.text.substr(0, *totals);
  }
  parsed.append(parse_in_pieces(cases, layout.first_row, [&](const Stretch& stretch) {
    return parse_rows(cases, layout, stretch, count);
  }));
  return parsed;
}

}  // namespace credence
