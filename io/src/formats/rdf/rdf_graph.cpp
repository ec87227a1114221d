// Names each term as plainly as can be done without meeting the name of another.
#include "formats/rdf/rdf_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/rdf/entailment.hpp"
#include "formats/rdf/iri.hpp"
#include "formats/records/record_reader.hpp"
#include "store/content_hash.hpp"
#include "text/input.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

constexpr std::string_view rdfs_subclass = "http://www.w3.org/2000/01/rdf-schema#subClassOf";
constexpr std::string_view xsd_namespace = "http://www.w3.org/2001/XMLSchema#";

bool is_numeric_datatype(std::string_view iri) {
  constexpr auto names = std::to_array<std::string_view>(
      {"integer", "decimal", "double", "float", "int", "long", "short", "byte", "nonNegativeInteger",
       "positiveInteger", "nonPositiveInteger", "negativeInteger", "unsignedInt", "unsignedLong",
       "unsignedShort", "unsignedByte"});
  return iri.starts_with(xsd_namespace) && std::ranges::count(names, iri.substr(xsd_namespace.size())) != 0;
}

/// The datatype that goes without saying for a literal of this text.
std::string_view implied_datatype(std::string_view text) {
  if (text == "true" || text == "false") return xsd_boolean;
  constexpr std::string_view date = "0000-00-00";
  const auto fits = [](char byte, char shape) { return shape == '0' ? is_digit(byte) : byte == shape; };
  if (!std::ranges::equal(text.substr(0, date.size()), date, fits)) return xsd_string;
  if (text.size() == date.size()) return "http://www.w3.org/2001/XMLSchema#date";
  return text[date.size()] == 'T' ? "http://www.w3.org/2001/XMLSchema#dateTime" : xsd_string;
}

bool is_language(std::string_view text) {
  return std::ranges::all_of(text,
                             [](char byte) { return is_letter(byte) || is_digit(byte) || byte == '-'; });
}

/// Whether the bare text reads as an IRI, a blank node, or a literal with quotes, a language or a datatype.
bool resembles_another_term(std::string_view text) {
  if (text.starts_with('"') || text.starts_with("_:") || text.find("^^") != std::string_view::npos)
    return true;
  if (is_absolute_iri(text) && std::ranges::all_of(text, fits_in_iri)) return true;
  const std::size_t at = text.rfind('@');
  return at != std::string_view::npos && is_language(text.substr(at + 1));
}

std::string in_quotes_if(bool needed, std::string_view text) {
  return needed ? fmt::format("\"{}\"", text) : std::string(text);
}

}  // namespace

LiteralParts split_literal(std::string_view name) {
  LiteralParts parts{name};
  if (const std::size_t at = name.rfind('@');
      at != std::string_view::npos && is_language(name.substr(at + 1)))
    parts = {name.substr(0, at), name.substr(at + 1)};
  if (parts.text.size() > 2 && parts.text.starts_with('"') && parts.text.ends_with('"'))
    parts.text = parts.text.substr(1, parts.text.size() - 2);
  return parts;
}

std::string local_scope_of(const Document& document) {
  // Equal texts that are told under different names are different sources; equal files are one.
  const bool file = document.source.starts_with('/') || document.source == standard_input;
  const std::uint64_t hash = mix_hash(file ? 0 : text_hash(document.source), text_hash(document.text));
  return fmt::format("_:{:012x}", hash >> 16U);
}

Batch::Ref RdfGraph::blank(std::string_view label) { return resource(fmt::format("{}-{}", scope_, label)); }

// No label opens with a hyphen.
Batch::Ref RdfGraph::fresh_blank() { return blank(fmt::format("-{}", ++fresh_blanks_)); }

Batch::Ref RdfGraph::literal(std::string_view text, std::string_view datatype) {
  if (is_numeric_datatype(datatype) && parse_number(text)) return piece_.batch.node(Type::Number, text);
  const bool implied = datatype == implied_datatype(text);
  std::string name = in_quotes_if(resembles_another_term(text) || (datatype == xsd_string && !implied), text);
  // Quotes alone mark a string.
  if (datatype != xsd_string && (!implied || name != text)) name.append("^^").append(datatype);
  return resource(name);
}

Batch::Ref RdfGraph::tagged_literal(std::string_view text, std::string_view language) {
  return resource(in_quotes_if(resembles_another_term(text), text) + '@' + lower_case(language));
}

std::string RdfGraph::resolve(std::string_view reference, std::string_view base, std::size_t offset) {
  if (is_absolute_iri(reference)) return std::string(reference);
  if (!base.empty()) return resolve_iri(base, reference);
  piece_.warn(
      offset,
      "this IRI is relative, but no @base or xml:base says to what; declare one to link it with other files");
  // <> and <#me> lie in this very document.
  return std::string(reference.empty() || reference.starts_with('#') ? scope_ : "").append(reference);
}

void RdfGraph::add(Batch::Ref subject, Predicate predicate, Batch::Ref object, std::uint32_t line) {
  const auto state = [&](Batch::Ref atom) {
    piece_.batch.claims().push_back({.atom = atom, .value = document_.default_value(), .line = line});
  };
  state(triple(subject, predicate, object));
  if (document_.options.entailment && predicate.iri.starts_with("http://www.w3.org/"))
    std::ranges::for_each(Entailment::of_owl().consequences(*this, subject, predicate.iri, object), state);
}

Batch::Ref RdfGraph::triple(Batch::Ref subject, Predicate predicate, Batch::Ref object) {
  const std::array ends{subject, object};
  const std::string_view iri = predicate.iri;
  std::optional<Type> type;
  if (!document_.options.relation_types.empty()) {
    for (const std::string_view key : {iri, predicate.spelling, iri.substr(iri.find_last_of("#/") + 1)}) {
      if (!type && !key.empty()) type = mapped_link_type(piece_, document_.options, key);
    }
  }
  if (!type && iri == rdf_type) type = Type::Member;
  if (!type && iri == rdfs_subclass) type = Type::Inheritance;
  return add_fact(piece_.batch, type, iri, ends);
}

}  // namespace credence
