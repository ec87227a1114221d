// Writes rows with the fields that the readers of tables and JSON Lines know.
#pragma once

#include <span>

#include "storage/rows.hpp"

namespace credence {

/// Whether a table can show the atom by head and tail. Any other goes in a cell as Atomese.
[[nodiscard]] bool is_triple(const AtomSpace& space, AtomId atom);

/// The table has only the columns that some row needs.
void write_table(const AtomSpace& space, std::span<const ExportRow> rows, char separator,
                 const std::string& path, const Sink& sink);
void write_json_lines(const AtomSpace& space, std::span<const ExportRow> rows, const std::string& path,
                      const Sink& sink);

}  // namespace credence
