// Formats by extension.
#include "credence/io/format.hpp"

#include <array>

#include "credence/atomspace/ids.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

/// In the order of `Format`.
constexpr auto extensions = std::to_array<std::string_view>(
    {"scm", "metta", "tsv", "csv", "nt", "ttl", "jsonl", "pb", "kb", "pl", "bif", "obo", "rdf"});

/// By marks that neither the first row of a table nor a title above it is likely to have.
bool is_clause(std::string_view line) {
  const std::string_view first_cell = line.substr(0, line.find_first_of("\t,;"));
  const std::string_view first_word = first_cell.substr(0, first_cell.find(' '));
  const auto holds = [](std::string_view text, std::string_view mark) {
    return text.find(mark) != text.npos;
  };
  const bool stops = line.substr(0, line.find_last_not_of(" \r") + 1).ends_with('.');
  return holds(first_cell, " :-") || (holds(first_word, "(") && holds(line, ") :-")) ||
         (stops && (holds(first_cell, "::") || holds(first_word, "(")));
}

/// An IRI of Turtle also opens with '<', but it has no blank and ends on its line.
bool opens_xml(std::string_view line) {
  const std::size_t end = line.find_first_of("> \t");
  return line.starts_with("<?") || line.starts_with("<!") ||
         (line.starts_with('<') && (end == std::string_view::npos || line[end] != '>'));
}

}  // namespace

std::string_view extension_of(Format format) { return extensions[index_of(format)]; }

std::optional<Format> format_named(std::string_view extension) {
  const auto* found = std::find(extensions.begin(), extensions.end(), lower_case(extension));
  if (found == extensions.end()) return std::nullopt;
  return static_cast<Format>(found - extensions.begin());
}

std::optional<Format> format_of(std::string_view path) {
  if (lower_case(path).ends_with(".gz")) path.remove_suffix(3);
  const std::size_t dot = path.rfind('.');
  return dot == std::string_view::npos ? std::nullopt : format_named(path.substr(dot + 1));
}

Format format_of_content(std::string_view bytes) {
  if (bytes.starts_with("SQLite format 3")) return Format::Store;
  // The name in the header of a stream follows two lengths and two tags.
  const std::size_t name = bytes.substr(0, 24).find(
      "\n\x08"
      "credence");
  if (name != std::string_view::npos) return Format::Protobuf;

  constexpr std::size_t sample_bytes = std::size_t{64} << 10U;
  const std::string_view sample = bytes.substr(0, sample_bytes);
  for (std::size_t at = 0; (at = sample.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;) {
    const std::string_view line = sample.substr(at, sample.find('\n', at) - at);
    at += line.size();
    const auto opens = [&](auto... starts) { return (line.starts_with(starts) || ...); };
    if (opens("#|", "#!", "#;")) return Format::Atomese;
    if (opens("#", ";")) continue;
    if (opens("network ") && line.find_first_of("\t,;") == std::string_view::npos) return Format::Bif;
    if (opens("{")) return Format::JsonLines;
    if (opens("format-version:", "[Term]", "[Typedef]")) return Format::Obo;
    if (opens_xml(line)) return Format::RdfXml;
    if (opens("<", "_:", "@prefix", "@base", "PREFIX ", "BASE ")) return Format::Turtle;
    if (opens("!", "(=", "(:", "(Sentence")) return Format::Metta;
    if (opens("(")) return Format::Atomese;
    if (opens("% ", "%%", "%@", "/*", ":-") || is_clause(line)) return Format::Prolog;
    if (line.find_first_of("\t,;") != std::string_view::npos) return Format::Tsv;
  }
  return Format::Atomese;
}

}  // namespace credence
