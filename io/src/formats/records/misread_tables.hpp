// Knows the tables that would load as facts, but mean something else.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parsing/parsing.hpp"

namespace credence {

/// One of the first rows of a table.
struct SampleRow {
  std::size_t offset = 0;
  std::size_t end = 0;
  std::vector<std::string> cells;

  [[nodiscard]] std::size_t filled() const {
    return cells.size() - std::count(cells.begin(), cells.end(), "");
  }
  [[nodiscard]] bool could_be_a_fact() const { return filled() >= 3; }
  [[nodiscard]] bool holds_a_number() const;
};

/// For a table without a known header. Throws a Fault where the first row is a header of other names, or the
/// rows are weighted edges; where there is only a doubt, it adds a warning.
void check_rows_are_triples(std::span<const SampleRow> rows, std::vector<Remark>& warnings);

/// Whether the first row has words for columns, or differs in kind from those below it.
[[nodiscard]] bool looks_like_a_header(std::span<const SampleRow> rows);

/// Whether a quoted cell holds a line end and the separators of a whole row. That comes of a quote that was
/// meant as a character, as in "Heroes, and was closed by another such, as in 12".
[[nodiscard]] bool swallows_rows(std::string_view cell, char separator, std::size_t columns);

/// The weaker sign, for rows that omit their optional cells: with the `cells_after` it, the cell's later
/// lines have the cells of a fact.
[[nodiscard]] bool may_swallow_a_row(std::string_view cell, char separator, std::size_t cells_after);

inline constexpr std::string_view stray_quote_message =
    "a quote here closes on a later line, and takes in what look like rows; if it is part of "
    "the text, put the whole cell in quotes, and double each quote within it";

}  // namespace credence
