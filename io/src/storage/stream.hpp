// The .pb container: records end to end, each after its length.
#pragma once

#include <span>

#include "credence/io/export.hpp"
#include "parsing/parsing.hpp"
#include "storage/rows.hpp"

namespace credence {

void write_stream(const AtomSpace& space, std::span<const ExportRow> rows, const ExportOptions& options,
                  const Sink& sink);
[[nodiscard]] Parsed parse_stream(const Document& document);
/// From the first bytes of a stream. Throws an Error without a position.
[[nodiscard]] StoredSettings settings_of_stream(std::string_view start);

}  // namespace credence
