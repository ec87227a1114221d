// Turns the terms and triples of RDF into atoms, whatever syntax they came in.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "parsing/parsing.hpp"

namespace credence {

inline constexpr std::string_view rdf_type = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";
inline constexpr std::string_view xsd_boolean = "http://www.w3.org/2001/XMLSchema#boolean";
inline constexpr std::string_view xsd_string = "http://www.w3.org/2001/XMLSchema#string";

/// What opens the names that mean nothing outside this document. It comes from the text and not from its
/// path, so a file keeps its blank nodes when it moves, and two texts from one pipe share none.
[[nodiscard]] std::string local_scope_of(const Document& document);

struct LiteralParts {
  std::string_view text;
  std::string_view language;
};

/// Undoes what `RdfGraph` does to the name of a string.
[[nodiscard]] LiteralParts split_literal(std::string_view name);

/// Fills one piece. Distinct terms get distinct atoms, except that numbers go by their value. Faults throw an
/// Error without a position.
class RdfGraph {
 public:
  struct Predicate {
    std::string_view iri;
    std::string_view spelling;  ///< as a prefixed name, if it was written so
  };

  RdfGraph(const Document& document, std::string_view scope, Piece& piece)
      : document_(document), scope_(scope), piece_(piece) {}

  Batch::Ref resource(std::string_view iri) { return piece_.batch.node(Type::Concept, iri); }
  Batch::Ref blank(std::string_view label);
  /// One that has no label.
  Batch::Ref fresh_blank();
  Batch::Ref literal(std::string_view text, std::string_view datatype);
  Batch::Ref tagged_literal(std::string_view text, std::string_view language);

  /// The IRI of a reference that stands at `offset`. Without a base, a relative one gets a warning.
  std::string resolve(std::string_view reference, std::string_view base, std::size_t offset);

  Batch::Ref triple(Batch::Ref subject, Predicate predicate, Batch::Ref object);
  /// States the triple, and what it entails if it is an axiom.
  void add(Batch::Ref subject, Predicate predicate, Batch::Ref object, std::uint32_t line);
  Batch& batch() { return piece_.batch; }

 private:
  const Document& document_;
  std::string_view scope_;
  Piece& piece_;
  std::size_t fresh_blanks_ = 0;
};

}  // namespace credence
