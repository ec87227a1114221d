// The small pieces that every writer is made of.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "credence/io/printable.hpp"
#include "credence/report/output.hpp"

namespace credence {

[[nodiscard]] std::string show_interval(Interval interval);
/// Such as "0.900 (confidence 0.800)".
[[nodiscard]] std::string show_belief(Belief belief);
/// Such as "zoo.scm:12".
[[nodiscard]] std::string show_place(const Citation& citation);
/// Such as "1 row" or "2 rows".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// The terminal columns that a text takes.
[[nodiscard]] std::size_t display_width(std::string_view text);
/// Ends the text with an ellipsis where it is wider than `width`; 0 means no limit.
[[nodiscard]] std::string cut_to(std::string_view text, std::size_t width);
/// A TSV cell that a spreadsheet takes for text.
[[nodiscard]] std::string text_cell(std::string_view text);

/// The last line of a table that shows only `shown` of its rows; empty if it hides none.
[[nodiscard]] std::string note_hidden(std::size_t shown, std::size_t total);

using TextRows = std::vector<std::vector<std::string>>;

/// Writes cells in aligned columns, fitted to `output`. The first row is the heading.
void write_columns(std::span<const std::vector<std::string>> rows, const Output& output);

/// Throws a usage error unless `output` has one of the `offered` formats.
void require_format(const Output& output, std::span<const OutputFormat> offered);

}  // namespace credence
