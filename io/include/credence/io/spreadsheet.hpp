// Text in the cells of a table, such that a spreadsheet neither runs it nor turns it into a number or a date.
#pragma once

#include <string>
#include <string_view>

namespace credence {

/// Puts an apostrophe before text that a spreadsheet would interpret, and quotes the cell where it must.
void append_text_cell(std::string& out, std::string_view text);

/// The text of a cell whose quotes are gone already: it drops the apostrophe that `append_text_cell` added.
[[nodiscard]] std::string_view text_of_cell(std::string_view cell);

}  // namespace credence
