// From a path or a text to batches: which format it is, and which parser reads it.
#pragma once

#include <string>

#include "formats/atomese_parser.hpp"
#include "parsing/parsing.hpp"

namespace credence {

/// `scope` serves Atomese alone.
[[nodiscard]] Parsed parse_document(Document document, Format format, AtomeseScope& scope);

[[nodiscard]] Parsed parse_document(const Document& document, std::span<const TableColumn> columns);

/// By the options, or else by the path's extension, or else by the text.
[[nodiscard]] Format format_of_text(const std::string& path, const Document& document);

/// `document` gives all but the text. The text is released as soon as it is parsed.
[[nodiscard]] Parsed parse_file(const std::string& path, Document document, AtomeseScope& scope);

}  // namespace credence
