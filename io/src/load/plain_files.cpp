// Reads plain files with the same decoding, and the same idea of a table, as knowledge files.
#include "credence/io/plain_files.hpp"

#include "credence/io/byte_order_mark.hpp"
#include "formats/records/cells.hpp"
#include "formats/records/declared_table.hpp"
#include "formats/records/table_layout.hpp"
#include "text/input.hpp"
#include "text/unicode.hpp"

namespace credence {

std::string read_plain_bytes(const std::string& path) {
  Buffer input = read_plain_input(path);
  if (is_utf16(input.view())) input = decode_text(std::move(input), shown_name(path));
  return std::string(input.view());
}

std::vector<std::string> read_plain_lines(const std::string& path) {
  const Buffer buffer = decode_text(read_plain_input(path), shown_name(path));
  std::vector<std::string> lines;
  for (std::string_view rest = without_byte_order_mark(buffer.view()); !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.emplace_back(line);
    if (!is_utf8(line)) {
      throw Error(Error::Kind::Input, "this line is not UTF-8; save the file in that encoding",
                  {shown_name(path), static_cast<std::uint32_t>(lines.size())});
    }
  }
  return lines;
}

PlainTable read_plain_table(const std::string& path) {
  const Buffer buffer = decode_text(read_plain_input(path), shown_name(path));
  const ReadOptions options;
  const Document document{without_byte_order_mark(buffer.view()), shown_name(path), {}, options};
  try {
    const TableLayout layout = find_layout(document.text, DeclaredTable(options.table));
    PlainTable table{layout.separator};
    for (CellReader cells(document.text, layout.first_row, layout.separator);
         cells.next_row(document.text.size());) {
      PlainTable::Row& row = table.rows.emplace_back();
      for (std::size_t cell = 0; cell < cells.size(); ++cell) row.cells.emplace_back(cells[cell]);
      row.position = {document.file, document.locate(layout.first_row).line + cells.row_line()};
    }
    return table;
  } catch (const Fault& fault) {
    throw document.error_of(fault);
  }
}

}  // namespace credence
