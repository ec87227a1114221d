// Works out from the top of a table how it is laid out: its separator, its title and its columns.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/records/cells.hpp"
#include "formats/records/fields.hpp"
#include "formats/records/misread_tables.hpp"
#include "load/parsing.hpp"

namespace credence {

struct TableLayout {
  char separator = '\t';
  std::size_t first_row = 0;  ///< the offset of the first row of facts
  std::vector<std::optional<Field>> columns;
  std::vector<std::string> header;    ///< empty where there is none
  std::vector<SampleRow> first_rows;  ///< where there is no header
  bool answers = false;               ///< whether a run printed the table as its answers
  bool gives_strengths = false;
  std::vector<Remark> warnings;

  /// `columns.size()` where the table lacks it.
  [[nodiscard]] std::size_t column_of(Field field) const;
  [[nodiscard]] bool has(Field field) const { return column_of(field) < columns.size(); }
};

/// Whether a row among the facts is a header that repeats the columns, as in tables that were joined end to
/// end. Throws a Fault for any other header.
[[nodiscard]] bool is_later_header(const CellReader& cells, const TableLayout& layout);

/// Throws a Fault where the top of the text is no table of facts.
[[nodiscard]] TableLayout find_layout(std::string_view text);

/// For columns in memory. Three to six without names, at the start, stand as in a file without a header.
/// Throws a Fault.
[[nodiscard]] TableLayout layout_of_names(const std::vector<std::string>& names);

}  // namespace credence
