// Reads JSON Lines whose objects are not head, relation and tail: each is a row of a table, with its keys for
// a header.
#pragma once

#include "parsing/parsing.hpp"

namespace credence {

/// Nothing if the objects have the usual fields and no meaning is declared for them.
[[nodiscard]] std::optional<Parsed> parse_json_as_cells(const Document& document);

/// The fault for an object whose JSON is bad at `position`, which counts from 1.
[[nodiscard]] inline Fault invalid_json_at(std::size_t offset, std::size_t position) {
  return Fault({offset + position - 1, "this is not valid JSON; each line must hold one whole object"});
}

[[nodiscard]] inline Fault no_json_object_at(std::size_t offset) {
  return Fault({offset, "each line must hold one JSON object"});
}

/// Calls `visit(line, offset)` for each line of the stretch that is not blank, and counts them all in the
/// piece.
template <class Visit>
void for_each_json_line(const Document& document, const Stretch& stretch, Piece& piece, const Visit& visit) {
  for (piece.end = stretch.begin; piece.end < stretch.end; ++piece.lines) {
    const std::size_t offset = std::exchange(piece.end, document.next_line(piece.end));
    const std::string_view line = document.text.substr(offset, piece.end - offset);
    if (line.find_first_not_of(" \t\r\n") != std::string_view::npos)
      visit(line.substr(0, line.find_last_not_of("\r\n") + 1), offset);
  }
}

}  // namespace credence
