// The file formats, and how a file's name picks one.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace credence {

enum class Format : std::uint8_t {
  Atomese,
  Metta,
  Tsv,
  Csv,
  NTriples,
  Turtle,
  JsonLines,
  Protobuf,
  Store,
  Prolog,
  Bif,
  Obo,
  RdfXml
};

/// The usual extension, without its dot, such as "scm" or "pl".
[[nodiscard]] std::string_view extension_of(Format format);

/// The format with this extension, in any letter case.
[[nodiscard]] std::optional<Format> format_named(std::string_view extension);

/// By the path's extension, looking past a final ".gz". ".owl" tells nothing, since OWL has several syntaxes.
[[nodiscard]] std::optional<Format> format_of(std::string_view path);

/// By how the bytes begin, for input whose name does not tell. In doubt it is Atomese.
[[nodiscard]] Format format_of_content(std::string_view bytes);

}  // namespace credence
