// The English names of the months.
#pragma once

#include <array>
#include <string_view>

namespace credence {

/// From 1, for a name in lower case that may be cut short after three letters; 0 for any other word.
[[nodiscard]] constexpr int month_named(std::string_view word) {
  constexpr auto months =
      std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july",
                                       "august", "september", "october", "november", "december"});
  for (std::size_t month = 0; month < months.size() && word.size() >= 3; ++month) {
    if (months[month].starts_with(word)) return static_cast<int>(month) + 1;
  }
  return 0;
}

}  // namespace credence
