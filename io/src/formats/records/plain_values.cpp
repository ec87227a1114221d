// Both look at the shape of a cell, and give up at the first byte that does not fit, since most cells are
// neither.
#include "formats/records/plain_values.hpp"

#include <algorithm>
#include <array>

#include "text/months.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

std::string_view take_digits(std::string_view& rest) {
  const std::string_view digits(rest.begin(), std::ranges::find_if_not(rest, is_digit));
  rest.remove_prefix(digits.size());
  return digits;
}

}  // namespace

bool respell_number(std::string_view cell, bool decimal_commas, std::string& plain) {
  const std::string_view sign = cell.substr(0, cell.starts_with('-') ? 1 : 0);
  std::string_view rest = cell.substr(sign.size());
  const std::string_view first = take_digits(rest);
  if (first.empty() || rest.empty()) return false;
  plain.assign(sign).append(first);

  const std::array<std::string_view, 3> marks{decimal_commas ? "." : ",", "\u00A0", "\u202F"};
  const auto* mark = std::ranges::find_if(marks, [&](std::string_view one) { return rest.starts_with(one); });
  std::size_t groups = 0;
  for (; mark != marks.end() && rest.starts_with(*mark); ++groups) {
    rest.remove_prefix(mark->size());
    const std::string_view group = take_digits(rest);
    if (group.size() != 3 || first.size() > 3 || first.front() == '0') return false;
    plain += group;
  }
  // One comma or point may as well be the decimal mark, and several may part the numbers of an address.
  if (rest.empty()) return mark != marks.begin() || (groups > 1 && !decimal_commas);
  if (rest.front() != (decimal_commas ? ',' : '.') || (groups == 0 && !decimal_commas)) return false;
  rest.remove_prefix(1);
  const std::string_view decimals = take_digits(rest);
  plain.append(".").append(decimals);
  return !decimals.empty() && rest.empty();
}

bool is_local_date(std::string_view cell) {
  if (cell.size() < 8 || cell.size() > 18 || !is_digit(cell.back())) return false;
  if (cell[4] == '-' && cell.find_first_not_of("0123456789") == 4) return false;
  std::array<std::size_t, 3> digits{};  // 0 for the name of a month
  for (std::size_t& size : digits) {
    const std::string_view word(cell.begin(), std::ranges::find_if_not(cell, is_letter));
    cell.remove_prefix(word.size());
    size = word.empty() ? take_digits(cell).size() : 0;
    if (size == 0 && month_named(lower_case(word)) == 0) return false;
    cell.remove_prefix(std::min(cell.find_first_not_of("/.-, "), cell.size()));
  }
  return cell.empty() && digits[1] <= 2 && std::max(digits[0], digits[2]) == 4 &&
         std::min(digits[0], digits[2]) <= 2;
}

}  // namespace credence
