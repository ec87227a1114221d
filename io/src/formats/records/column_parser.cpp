// Reads a table whose columns lie in memory, in parallel, by the rules that hold for the rows of a file.
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "credence/atomspace/parallel.hpp"
#include "credence/io/table_column.hpp"
#include "formats/parsers.hpp"
#include "formats/records/declared_table.hpp"
#include "formats/records/record_reader.hpp"
#include "formats/records/table_layout.hpp"

namespace credence {
namespace {

constexpr std::size_t rows_per_piece = 8192;

class ColumnParser {
 public:
  ColumnParser(const Document& document, std::span<const TableColumn> columns)
      : document_(document), columns_(columns), layout_(layout_of_columns()), rows_(count_rows()) {
    for (const Remark& remark : layout_.warnings) warn(remark.message, {document.file});
  }

  Parsed parse() && {
    const RunControl& control = document_.options.control;
    const std::size_t wave = 8 * worker_count() * rows_per_piece;
    for (std::size_t done = 0; done < rows_ && !parsed_.stopped; done += wave) {
      const std::size_t end = std::min(done + wave, rows_);
      parse_wave(done, end);
      control.report({"reading", end, rows_});
      parsed_.stopped = control.should_stop();
    }
    return std::move(parsed_);
  }

 private:
  [[nodiscard]] TableLayout layout_of_columns() const {
    std::vector<std::string> names;
    for (const TableColumn& column : columns_) names.push_back(column.name);
    try {
      return layout_of_names(names, DeclaredTable(document_.options.table), UnknownColumn::Refuse);
    } catch (const Fault& fault) {
      throw Error(fault.remark.kind, fault.remark.message, {document_.file});
    }
  }

  [[nodiscard]] std::size_t count_rows() const {
    std::optional<std::size_t> rows;
    for (const TableColumn& column : columns_) {
      if (!rows) rows = column.size;
      if (!column.size || column.size == rows) continue;
      throw Error(
          Error::Kind::Usage,
          fmt::format("the columns differ in length: one has {} rows, and another {}", *rows, *column.size),
          {document_.file});
    }
    if (rows >= std::numeric_limits<std::uint32_t>::max())
      throw Error(Error::Kind::Limit, "the table has more rows than a base can hold", {document_.file});
    return rows.value_or(1);
  }

  static std::uint32_t line_of(std::size_t row) { return static_cast<std::uint32_t>(row + 1); }

  /// Whichever thread meets a fault first, that of the earliest row is thrown.
  void parse_wave(std::size_t begin, std::size_t end) {
    std::vector<Piece> pieces((end - begin + rows_per_piece - 1) / rows_per_piece);
    std::vector<std::optional<Error>> faults(pieces.size());
    parallel_each(pieces.size(), 1, [&](std::size_t index) {
      const std::size_t first = begin + index * rows_per_piece;
      faults[index] = parse_piece(first, std::min(first + rows_per_piece, end), pieces[index]);
    });
    for (const std::optional<Error>& fault : faults) {
      if (fault) throw Error(*fault);
    }
    for (Piece& piece : pieces) {
      for (const Remark& remark : piece.warnings)
        warn(remark.message, {document_.file, line_of(remark.offset)});
      parsed_.mapped_relations.merge(piece.mapped_relations);
      parsed_.batches.push_back(std::move(piece.batch));
    }
  }

  /// A row's number serves as its offset.
  std::optional<Error> parse_piece(std::size_t row, std::size_t end, Piece& piece) const {
    RecordReader records(document_, piece, layout_);
    std::vector<std::string_view> cells(columns_.size());
    std::vector<std::string> scratch(columns_.size());
    try {
      for (; row < end; ++row) {
        bool filled = false;
        for (std::size_t column = 0; column < columns_.size(); ++column) {
          cells[column] = columns_[column].cells(row, scratch[column]);
          filled = filled || (!cells[column].empty() && (layout_.columns[column] || !layout_.has_triples));
        }
        if (filled) records.read_row({cells, row, line_of(row), row + 1});
      }
    } catch (const Error& error) {
      return Error(error.kind(), error.message(), {document_.file, line_of(row)});
    } catch (const Fault& fault) {
      return Error(fault.remark.kind, fault.remark.message, {document_.file, line_of(row)});
    }
    return std::nullopt;
  }

  void warn(const std::string& message, Position position) {
    std::vector<Warning>& warnings = parsed_.warnings;
    if (warnings.size() < most_warnings && std::ranges::count(warnings, message, &Warning::message) == 0)
      warnings.push_back({message, std::move(position)});
  }

  const Document& document_;
  std::span<const TableColumn> columns_;
  TableLayout layout_;
  std::size_t rows_;
  Parsed parsed_;
};

}  // namespace

Parsed parse_columns(const Document& document, std::span<const TableColumn> columns) {
  return ColumnParser(document, columns).parse();
}

}  // namespace credence
