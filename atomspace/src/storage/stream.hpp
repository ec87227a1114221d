// The .pb container: records end to end, each after its length.
#pragma once

#include <span>

#include "credence/atomspace/export.hpp"
#include "export/rows.hpp"
#include "load/parsing.hpp"

namespace credence {

void write_stream(const AtomSpace& space, std::span<const ExportRow> rows, const ExportOptions& options,
                  const Sink& sink);
[[nodiscard]] Parsed parse_stream(const Document& document);

}  // namespace credence
