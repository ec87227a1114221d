// Numbers and dates as spreadsheets spell them, in the one spelling that rules compute with.
#pragma once

#include <string>
#include <string_view>

namespace credence {

/// Whether the cell is a number with a decimal comma or with groups of digits, beyond doubt. If so, `plain`
/// is it without them. `decimal_commas` says that the table comes from a place where "1,250" is below 2.
[[nodiscard]] bool respell_number(std::string_view cell, bool decimal_commas, std::string& plain);

/// Whether the cell is a day, a month and a year of four digits, but not in ISO 8601.
[[nodiscard]] bool is_local_date(std::string_view cell);

}  // namespace credence
