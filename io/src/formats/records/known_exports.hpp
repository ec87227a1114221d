// The tables that graph tools export, each known by the columns that its format prescribes.
#pragma once

#include "formats/records/table_layout.hpp"

namespace credence {

/// Where the header is that of Neo4j, KGX, SSSOM or Gephi, or of a table of labels, this gives the layout
/// their meaning. Its columns must have the fields that their names usually stand for.
void lay_out_known_export(TableLayout& layout);

/// Whether a cell of Gephi's column Type gives the direction of an edge, and if so whether that runs both
/// ways.
[[nodiscard]] std::optional<bool> is_undirected(std::string_view type);

}  // namespace credence
