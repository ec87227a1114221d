// The parsers of the text formats beside Atomese. Each throws an Error with the place of the first fault.
#pragma once

#include "parsing/parsing.hpp"

namespace credence {

/// TSV and CSV alike: the separator is found from the text.
[[nodiscard]] Parsed parse_table(const Document& document);
/// The document has no text. The line of a row is its number, from 1.
[[nodiscard]] Parsed parse_columns(const Document& document, std::span<const TableColumn> columns);
[[nodiscard]] Parsed parse_json_lines(const Document& document);
[[nodiscard]] Parsed parse_metta(const Document& document);
[[nodiscard]] Parsed parse_bif(const Document& document);
[[nodiscard]] Parsed parse_obo(const Document& document);
[[nodiscard]] Parsed parse_rdf_xml(const Document& document);
/// `format` is NTriples or Turtle.
[[nodiscard]] Parsed parse_rdf(const Document& document, Format format);

}  // namespace credence
