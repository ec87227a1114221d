// Picks the parser for an input.
#include "load/dispatch.hpp"

#include <fmt/format.h>

#include "credence/io/byte_order_mark.hpp"
#include "formats/atomese_heads.hpp"
#include "formats/parsers.hpp"
#include "formats/rdf/entailment.hpp"
#include "load/program_parser.hpp"
#include "storage/database.hpp"
#include "storage/header.hpp"
#include "storage/stream.hpp"
#include "store/content_hash.hpp"
#include "store/type_registry.hpp"
#include "text/file_start.hpp"
#include "text/input.hpp"

namespace credence {
namespace {

Parsed with_note_on_k(Parsed parsed, const Document& document) {
  if (const auto k = other_k(parsed.settings, document.k)) {
    parsed.warnings.push_back({note_on_k(*k), {document.file}});
  }
  return parsed;
}

void warn_of_unknown_link_types(Parsed& parsed, const Document& document) {
  for (const std::string& relation : parsed.mapped_relations) {
    const std::string& type = document.options.relation_types.at(relation);
    if (const auto head = read_head(type); head && find_builtin_type(head->type)) continue;
    parsed.warnings.push_back(
        {fmt::format("--relation {}={} names no built-in type{}", relation, type, suggest_head(type)),
         {document.file}});
  }
}

Parsed parse_database(Database database, const Document& document) {
  Parsed whole{.settings = database.settings()};
  for (Database::Part& part : database.read(document.options.control)) whole.append(std::move(part.parsed));
  return with_note_on_k(std::move(whole), document);
}

Parsed parse_as(const Document& document, Format format, AtomeseScope& scope) {
  // The rules are read by a parser too, which must not start within the parallel loop of another.
  if (format == Format::NTriples || format == Format::Obo) static_cast<void>(Entailment::of_owl());
  switch (format) {
    case Format::Atomese:
      break;
    case Format::Metta:
      return parse_metta(document);
    case Format::Prolog:
      return parse_prolog(document, scope);
    case Format::Bif:
      return parse_bif(document);
    case Format::Tsv:
    case Format::Csv:
      return parse_table(document);
    case Format::NTriples:
    case Format::Turtle:
      return parse_rdf(document, format);
    case Format::RdfXml:
      return parse_rdf_xml(document);
    case Format::Obo:
      return parse_obo(document);
    case Format::JsonLines:
      return parse_json_lines(document);
    case Format::Protobuf:
      return with_note_on_k(parse_stream(document), document);
    case Format::Store:
      return parse_database(Database::of_image(document.text, document.file), document);
  }
  return parse_atomese(document, scope);
}

}  // namespace

Parsed parse_document(Document document, Format format, AtomeseScope& scope) {
  document.text = without_byte_order_mark(document.text);
  Parsed parsed = parse_as(document, format, scope);
  parsed.format = format;
  warn_of_unknown_link_types(parsed, document);
  return parsed;
}

Parsed parse_document(const Document& document, std::span<const TableColumn> columns) {
  Parsed parsed = parse_columns(document, columns);
  warn_of_unknown_link_types(parsed, document);
  return parsed;
}

Format format_of_text(const std::string& path, const Document& document) {
  const std::optional<Format> named = document.options.format ? document.options.format : format_of(path);
  if (named) return *named;
  const Format found = format_of_content(without_byte_order_mark(document.text));
  if (document.text.starts_with("Prefix(") || document.text.starts_with("Ontology(") ||
      document.text.starts_with("Prefix: "))
    throw Error(Error::Kind::Input, "this syntax of OWL is not read; save the ontology as RDF/XML or Turtle",
                {document.file, 1});
  // Only a table has columns, though its rows may be parted by blanks alone.
  const bool is_table = document.options.table.gives_facts() &&
                        (found == Format::Atomese || found == Format::Prolog) &&
                        document.text.find('(') == std::string_view::npos;
  return is_table ? Format::Tsv : found;
}

Parsed parse_file(const std::string& path, Document document, AtomeseScope& scope) {
  std::optional<Format> format = document.options.format ? document.options.format : format_of(path);
  // Only SQLite itself can wait for a writer, or undo what a killed one left.
  if (is_database_file(path)) return parse_database(Database::for_reading(path), document);

  Buffer buffer = read_input(path);
  const Format by_content = format_of_content(buffer.view());
  if (by_content == Format::Store || by_content == Format::Protobuf) format = by_content;
  std::uint64_t digest = 0;
  const bool is_stored = format == Format::Store || format == Format::Protobuf;
  if (!is_stored) {
    digest = text_hash(buffer.view());
    buffer = decode_text(std::move(buffer), document.file);
  }
  document.text = buffer.view();
  if (!is_stream(path)) document.path = path;
  Parsed parsed = parse_document(document, is_stored ? *format : format_of_text(path, document), scope);
  parsed.digest = digest;
  return parsed;
}

}  // namespace credence
