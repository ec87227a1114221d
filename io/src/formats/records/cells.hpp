// Splits the rows of a table into cells, and keeps track of where they are in the text.
#pragma once

#include <csv.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace credence {

/// One thread at a time may use it.
class CellReader {
 public:
  CellReader(std::string_view text, std::size_t begin, char separator);
  CellReader(const CellReader&) = delete;
  CellReader& operator=(const CellReader&) = delete;
  ~CellReader();

  /// Moves to the next row that holds anything, unless that starts at or after `end`. Throws a Fault.
  bool next_row(std::size_t end);

  /// Up to the last cell that is not empty.
  [[nodiscard]] std::size_t size() const { return cells_.size(); }
  /// Without its quotes and the blanks around it.
  [[nodiscard]] std::string_view operator[](std::size_t cell) const { return cells_[cell]; }
  [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }
  [[nodiscard]] bool has_quoted_cells() const { return quoted_; }
  [[nodiscard]] std::size_t row_offset() const { return row_; }
  [[nodiscard]] std::size_t cell_offset(std::size_t cell) const;
  /// How many line ends lie before the row, and before `offset()`.
  [[nodiscard]] std::uint32_t row_line() const { return row_line_; }
  [[nodiscard]] std::uint32_t line() const { return line_; }
  /// The first comment that was skipped although it has the cells of a fact.
  [[nodiscard]] std::optional<std::size_t> commented_row() const { return commented_row_; }
  /// Where the next row may start.
  [[nodiscard]] std::size_t offset() const { return at_; }

 private:
  void split_plain();
  /// Returns false, with no further line taken, where the quotes should be read as characters.
  bool split_quoted(std::string_view line);
  /// Returns how many bytes were well formed.
  std::size_t feed(std::string_view bytes);
  /// Returns the length of the line that `rest` opens with, and notes its separators and quotes.
  std::size_t scan_line(std::string_view rest);
  std::string_view take_line();
  [[nodiscard]] bool opens_a_quoted_cell(std::string_view line) const;

  std::string_view text_;
  std::size_t at_;
  char separator_;
  std::size_t row_ = 0;
  std::uint32_t line_ = 0;
  std::uint32_t row_line_ = 0;
  std::vector<std::string_view> cells_;
  bool quoted_ = false;
  std::optional<std::size_t> commented_row_;

  // Of the last line that was taken.
  std::vector<std::size_t> cell_ends_;
  bool has_quotes_ = false;

  // Of a row with quotes.
  csv_parser parser_{};
  bool row_ended_ = false;
  std::string unquoted_;
  std::vector<std::size_t> ends_;
};

}  // namespace credence
