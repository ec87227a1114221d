// Makes the atoms that the patterns of a layout give for one row after another.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/records/table_layout.hpp"
#include "parsing/parsing.hpp"

namespace credence {

/// Joins the items of a JSON array in one cell.
inline constexpr char json_item_separator = '\x1f';

/// One row, and where it stands.
struct RowOfCells {
  std::span<const std::string_view> cells;
  std::size_t offset = 0;
  std::uint32_t line = 0;
  std::size_t number = 0;  ///< from 1; known only if the layout `numbers_rows`
};

/// Adds to the batch of one piece. A bad cell throws an Error without a position; `blamed` says which it was.
class PatternFiller {
 public:
  PatternFiller(const Document& document, Piece& piece, const TableLayout& layout);

  void start_row(const RowOfCells& row);
  /// None where a cell is empty, and several for a list. They are valid until the next call.
  std::span<const Batch::Ref> atoms_of(const RowFact& fact);
  [[nodiscard]] std::size_t blamed() const { return blamed_; }

 private:
  [[nodiscard]] std::string_view cell(std::size_t column) const;
  bool is_filled(const FactPattern& pattern);
  bool is_missing(std::string_view text);
  Batch::Ref atom_of(const FactPattern& pattern);
  Batch::Ref relation_of(const FactPattern& pattern);
  Batch::Ref node_of(const FactPattern& pattern, Type type);
  /// A number or a date as rules know it. Any other cell stays as it is.
  std::string_view plain_value(std::string_view cell);
  std::string_view text_of(const FactPattern& pattern);

  const Document& document_;
  Piece& piece_;
  const TableLayout& layout_;
  RowOfCells row_;
  std::string row_name_;
  std::size_t row_stem_size_;
  std::size_t list_ = FactPattern::absent;  ///< the column that stands for `item_` just now
  std::string_view item_;
  std::string plain_;
  std::vector<Batch::Ref> atoms_;
  std::vector<Batch::Ref> stack_;
  std::size_t blamed_ = 0;
};

}  // namespace credence
