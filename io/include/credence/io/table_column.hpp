// A column of a table of facts that lies in the caller's memory.
#pragma once

#include <charconv>
#include <cmath>
#include <cstddef>
#include <functional>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace credence {

/// A view: the cells must outlive it. An empty text or a NaN is a missing cell.
struct TableColumn {
  /// The text of one cell, which may be built in `scratch`. Many threads call it at once.
  using Cells = std::function<std::string_view(std::size_t row, std::string& scratch)>;

  TableColumn(std::string heading, std::size_t rows, Cells read)
      : name(std::move(heading)), size(rows), cells(std::move(read)) {}

  /// The same text in every row.
  TableColumn(std::string heading, std::string_view text)
      : name(std::move(heading)),
        cells([own = std::string(text)](std::size_t, std::string&) -> std::string_view { return own; }) {}

  /// A vector, array or span of strings or numbers.
  template <class Values>
  requires(!std::is_convertible_v<const Values&, std::string_view>)
      TableColumn(std::string heading, const Values& values)
      : TableColumn(std::move(heading), std::size(values),
                    [first = std::data(values)](std::size_t row, std::string& scratch) {
                      return text_of(first[row], scratch);
                    }) {}

  static std::string_view text_of(std::string_view text, std::string& /*scratch*/) { return text; }

  /// The shortest digits that read back as the number, so that 0.9F is 0.9 and the name 100000.0 is "100000".
  template <class Number>
  requires std::is_arithmetic_v<Number>
  static std::string_view text_of(Number number, std::string& scratch) {
    constexpr std::size_t longest_double = 330;
    if (scratch.size() < longest_double) scratch.resize(longest_double);
    char* const first = scratch.data();
    if constexpr (std::is_floating_point_v<Number>) {
      if (std::isnan(number)) return {};
      return {first, std::to_chars(first, first + scratch.size(), number, std::chars_format::fixed).ptr};
    } else {
      return {first, std::to_chars(first, first + scratch.size(), number).ptr};
    }
  }

  std::string name;                 ///< as in a file's header; without names, the order of columns decides
  std::optional<std::size_t> size;  ///< none for a column that is the same in every row
  Cells cells;
};

}  // namespace credence
