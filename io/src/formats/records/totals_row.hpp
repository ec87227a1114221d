// Finds the row of totals that a spreadsheet puts under its cases.
#pragma once

#include <optional>
#include <string_view>

#include "formats/records/table_layout.hpp"

namespace credence {

/// Where the last row starts, if it is called a total and one of its numbers is the sum of its column.
[[nodiscard]] std::optional<std::size_t> find_totals_row(std::string_view text, const TableLayout& layout);

}  // namespace credence
