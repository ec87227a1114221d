// The word alone is not enough, since a case may be called Total. So the columns are added up, which takes
// one more pass over the few tables that end in such a row.
#include "formats/records/totals_row.hpp"

#include <cmath>

#include "formats/records/plain_values.hpp"
#include "text/numbers.hpp"

namespace credence {
namespace {

bool names_a_total(std::string_view cell) {
  const std::string word = letters_and_digits(cell);
  return word.find("total") != std::string::npos || word.starts_with("gesamt") || word == "sum" ||
         word == "summe" || word == "all";
}

std::optional<double> number_in(std::string_view cell, const TableLayout& layout) {
  std::string plain;
  if (respell_number(cell, layout.separator == ';', plain)) return parse_number(plain);
  plain = cell;
  std::erase(plain, ',');
  return parse_number(plain);
}

}  // namespace

std::optional<std::size_t> find_totals_row(std::string_view text, const TableLayout& layout) try {
  // Cells are often shown rounded, and their total is not made from what is shown.
  constexpr double rounding = 1e-3;
  const std::size_t start =
      text.rfind('\n', text.find_last_not_of(std::string{' ', '\r', '\n', layout.separator})) + 1;
  CellReader last(text, start, layout.separator);
  if (start <= layout.first_row || !last.next_row(text.size()) ||
      std::ranges::none_of(last.cells(), names_a_total))
    return std::nullopt;
  std::vector<double> sums(last.size());
  std::size_t count = 0;
  for (CellReader row(text, layout.first_row, layout.separator); row.next_row(start); ++count) {
    for (std::size_t cell = 0; cell < std::min(row.size(), sums.size()); ++cell)
      sums[cell] += number_in(row[cell], layout).value_or(0);
  }
  for (std::size_t cell = 0; cell < sums.size() && count > 1; ++cell) {
    const double total = number_in(last[cell], layout).value_or(0);
    if (total != 0 && std::abs(sums[cell] - total) <= rounding * std::abs(total)) return start;
  }
  return std::nullopt;
} catch (const Fault&) {
  return std::nullopt;  // a true fault comes up again when the rows are read
}

}  // namespace credence
