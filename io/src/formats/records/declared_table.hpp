// The layout of a table whose meaning the user has declared, as with --fact or --key.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "credence/io/table_meaning.hpp"
#include "formats/records/table_layout.hpp"

namespace credence {

/// A meaning with its patterns parsed. Its members throw a Fault where it does not fit the table.
class DeclaredTable {
 public:
  /// Throws a usage error for a pattern that cannot be read.
  explicit DeclaredTable(const TableMeaning& meaning);

  [[nodiscard]] const TableMeaning& meaning() const { return meaning_; }
  /// Whether it needs a header to find its columns.
  [[nodiscard]] bool needs_header() const;
  /// The fewest cells that a row has, if it fills every column that is given by its number.
  [[nodiscard]] std::size_t least_width() const;
  /// How many of its columns a header of these cells has.
  [[nodiscard]] std::size_t count_found(std::span<const std::string> header) const;
  /// Whether the header has none of its columns, nor any that is spelt nearly so.
  [[nodiscard]] bool is_for_another_table(std::span<const std::string> header) const;

  /// Gives the layout its facts, in place of all that its header meant.
  void lay_out(TableLayout& layout, std::size_t offset, UnknownColumn unknown) const;
  /// Only gives it the columns of the strength and the time.
  void assign_values(TableLayout& layout, std::size_t offset, UnknownColumn unknown) const;

 private:
  const TableMeaning& meaning_;
  std::vector<FactPattern> patterns_;
  /// Those that it names, as they were typed, and after a `"` if in quotes.
  std::vector<std::string> columns_;
};

/// The column that the header names so: exactly, or but for letter case and punctuation, or but for a type
/// after a colon, as Neo4j writes it.
[[nodiscard]] std::optional<std::size_t> column_named(std::span<const std::string> header,
                                                      std::string_view name);

}  // namespace credence
