// Works out from the top of a table how it is laid out: its separator, its title and its columns.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/records/cells.hpp"
#include "formats/records/fields.hpp"
#include "formats/records/misread_tables.hpp"
#include "parsing/parsing.hpp"
#include "prolog/fact_pattern.hpp"

namespace credence {

class DeclaredTable;

/// What to make of a declared column that a table lacks. The objects of JSON Lines need not all have the same
/// keys.
enum class UnknownColumn : bool { Refuse, TakeAsEmpty };

/// A fact that each row states, beside any triple.
struct RowFact {
  FactPattern pattern;
  bool needs_cells = false;  ///< whether an empty cell is worth a warning
  bool is_label = false;     ///< a label holds whatever the value of its row
  std::size_t list = 0;      ///< with a `separator`, the fact is stated for each item in this column
  char separator = '\0';
};

struct TableLayout {
  char separator = '\t';
  std::size_t first_row = 0;  ///< the offset of the first row of facts
  std::vector<std::optional<Field>> columns;
  std::vector<std::string> header;    ///< empty where there is none
  std::vector<SampleRow> first_rows;  ///< where there is no header
  bool answers = false;               ///< whether a run printed the table as its answers
  bool gives_strengths = false;
  bool requires_dates = false;  ///< otherwise a `time` may be a duration, and is then no more than a cell
  bool has_triples = true;
  bool skips_partial_triples = false;
  bool is_known_export = false;  ///< then the columns that it ignores get no warning
  /// Gephi's column Type, which holds a direction or a relation. It may lie past the last column.
  std::optional<std::size_t> edge_type;
  std::vector<RowFact> facts;
  std::vector<std::size_t> keys;  ///< the columns that no row may leave empty
  /// Ends the message for a row that seems to mean something else.
  std::string advice;
  std::vector<Remark> warnings;

  /// Whether a fact names the row by its number, so that the rows must be read in order.
  [[nodiscard]] bool numbers_rows() const { return states_cell(FactPattern::row_name); }
  /// Whether one of `facts` holds the cell.
  [[nodiscard]] bool states_cell(std::size_t column) const;
  /// `columns.size()` where the table lacks it.
  [[nodiscard]] std::size_t column_of(Field field) const;
  [[nodiscard]] bool has(Field field) const { return column_of(field) < columns.size(); }
};

/// For files, since most tools that write them mean a probability by "confidence".
void warn_of_lone_confidence(TableLayout& layout, std::size_t offset);

/// Whether a row among the facts is a header that repeats the columns, as in tables that were joined end to
/// end. Throws a Fault for any other header.
[[nodiscard]] bool is_later_header(const CellReader& cells, const TableLayout& layout);

/// Throws a Fault where the top of the text is no table of facts.
[[nodiscard]] TableLayout find_layout(std::string_view text, const DeclaredTable& declared);

/// For columns in memory. Three to six without names, at the start, stand as in a file without a header.
/// Throws a Fault at `offset`.
[[nodiscard]] TableLayout layout_of_names(const std::vector<std::string>& names,
                                          const DeclaredTable& declared, UnknownColumn unknown,
                                          std::size_t offset = 0);

}  // namespace credence
