// Reads Turtle and N-Triples by recursive descent over their RDF 1.1 grammars.
//
// Debian's libraries do not serve. Serd 0.30 reads the "1." that ends a statement as a string, merges _:B1
// with _:b1 and keeps dot segments in IRIs. Raptor 2 cuts literals at U+0000, and doubles the start-up time.
#include <fmt/format.h>

#include <map>

#include "credence/atomspace/limits.hpp"
#include "formats/parsers.hpp"
#include "formats/rdf/iri.hpp"
#include "formats/rdf/rdf_graph.hpp"
#include "formats/rdf/turtle_lexer.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

constexpr std::string_view rdf_first = "http://www.w3.org/1999/02/22-rdf-syntax-ns#first";
constexpr std::string_view rdf_rest = "http://www.w3.org/1999/02/22-rdf-syntax-ns#rest";
constexpr std::string_view rdf_nil = "http://www.w3.org/1999/02/22-rdf-syntax-ns#nil";
constexpr std::string_view xsd_double = "http://www.w3.org/2001/XMLSchema#double";

class TurtleParser {
 public:
  /// `format` is NTriples or Turtle.
  TurtleParser(const Document& document, std::string_view scope, Format format, Stretch stretch)
      : text_(document.text.substr(0, stretch.end)),
        is_turtle_(format == Format::Turtle),
        lexer_(text_, stretch.begin),
        graph_(document, scope, piece_) {}

  Piece run() {
    try {
      for (lexer_.peek(); !lexer_.at_end(); lexer_.peek()) is_turtle_ ? parse_statement() : parse_line();
    } catch (const Error& error) {
      throw Fault({blame_, error.message(), error.kind()});
    }
    piece_.end = text_.size();
    piece_.lines = lexer_.line();
    return std::move(piece_);
  }

 private:
  using Term = Batch::Ref;

  /// One triple of N-Triples.
  void parse_line() {
    const Term subject = parse_resource();
    peek();
    verb_ = parse_iri();
    // Turtle has more ways to quote.
    const Term object = peek() == '"' && !lexer_.looking_at(R"(""")") ? parse_literal() : parse_resource();
    graph_.add(subject, {verb_}, object, lexer_.line());
    expect(".");
    if (const char next = peek(); next != '\n' && next != '\r' && !lexer_.at_end())
      lexer_.fail_expecting("the end of the line");
  }

  void parse_statement() {
    if (parse_directive()) return;
    const char opening = peek();
    const std::size_t claims = piece_.batch.claims().size();
    const Term subject = parse_node(0);
    const bool described = opening == '[' && piece_.batch.claims().size() > claims;
    if (!described || peek() != '.') parse_predicates(subject, 0);
    expect(".");
  }

  /// Returns false, with nothing taken, where none comes next.
  bool parse_directive() {
    const std::size_t start = lexer_.offset();
    const bool marked = lexer_.take("@");
    const std::string keyword = marked ? std::string(lexer_.take_language()) : lower_case(take_keyword());
    if (keyword == "prefix") {
      peek();
      const std::string prefix(lexer_.take_word());
      if (!lexer_.take(":")) lexer_.fail_expecting("a prefix and its colon");
      peek();
      piece_.prefixes.emplace(prefix, prefixes_[prefix] = parse_bracketed_iri());
    } else if (keyword == "base") {
      peek();
      base_ = parse_bracketed_iri();
    } else {
      lexer_.rewind(start);
      return false;
    }
    if (marked) expect(".");
    return true;
  }

  void parse_predicates(Term subject, std::size_t depth) {
    do {
      peek();
      const std::size_t start = lexer_.offset();
      const bool is_a = take_keyword() == "a";
      if (!is_a) lexer_.rewind(start);
      const std::string iri(is_a ? rdf_type : parse_iri());
      const RdfGraph::Predicate predicate{iri, text_.substr(start, lexer_.offset() - start)};
      do {
        peek();
        const std::uint32_t line = lexer_.line();
        graph_.add(subject, predicate, parse_object(depth), line);
      } while (take(","));
      if (peek() != ';') return;
      while (take(";")) {
      }
    } while (peek() != '.' && peek() != ']');
  }

  Term parse_object(std::size_t depth) {
    const char next = peek();
    if (next == '"' || next == '\'') return parse_literal();
    // Numbers go by their value, so one numeric datatype serves for all.
    if (const std::string_view number = lexer_.take_number(); !number.empty())
      return graph_.literal(number, xsd_double);
    const std::size_t start = lexer_.offset();
    if (const std::string_view word = take_keyword(); word == "true" || word == "false")
      return graph_.literal(word, xsd_boolean);
    lexer_.rewind(start);
    return parse_node(depth);
  }

  /// Any term but a literal.
  Term parse_node(std::size_t depth) {
    if (depth > limits::nesting) refuse_nesting(lexer_.offset());
    if (take("(")) return parse_collection(depth + 1);
    if (!take("[")) return parse_resource();
    const Term node = graph_.fresh_blank();
    if (peek() != ']') parse_predicates(node, depth + 1);
    expect("]");
    return node;
  }

  Term parse_collection(std::size_t depth) {
    if (take(")")) return graph_.resource(rdf_nil);
    const Term first = graph_.fresh_blank();
    for (Term cell = first;;) {
      const std::uint32_t line = lexer_.line();
      graph_.add(cell, {rdf_first}, parse_object(depth), line);
      const bool last = take(")");
      const Term rest = last ? graph_.resource(rdf_nil) : graph_.fresh_blank();
      graph_.add(cell, {rdf_rest}, rest, line);
      if (last) return first;
      cell = rest;
    }
  }

  Term parse_resource() {
    peek();
    return lexer_.take("_:") ? graph_.blank(lexer_.take_blank_label()) : graph_.resource(parse_iri());
  }

  Term parse_literal() {
    const std::size_t start = lexer_.offset();
    const std::string_view text = lexer_.take_string();
    const std::string_view language = take("@") ? lexer_.take_language() : "";
    std::string_view datatype = xsd_string;
    if (language.empty() && take("^^")) {
      peek();
      datatype = parse_iri();
    }
    blame_ = start;
    return language.empty() ? graph_.literal(text, datatype) : graph_.tagged_literal(text, language);
  }

  /// The whole IRI, valid until the next is parsed.
  std::string_view parse_iri() {
    if (!is_turtle_ || lexer_.looking_at("<")) return parse_bracketed_iri();
    const std::size_t start = lexer_.offset();
    const std::string_view prefix = lexer_.take_word();
    if (!lexer_.take(":")) {
      lexer_.rewind(start);
      lexer_.fail_expecting("an IRI or a prefixed name");
    }
    const std::string_view local = lexer_.take_local_name();
    const auto declared = prefixes_.find(prefix);
    if (declared == prefixes_.end()) {
      throw Fault(
          {start, "no @prefix declares " + quoted_for_message(text_.substr(start, lexer_.offset() - start))});
    }
    return iri_.assign(declared->second).append(local);
  }

  std::string_view parse_bracketed_iri() {
    const std::size_t start = lexer_.offset();
    const std::string_view iri = lexer_.take_iri();
    if (is_absolute_iri(iri)) return iri;
    if (!is_turtle_) throw Fault({start, "this is not valid RDF: an IRI in N-Triples needs a scheme"});
    return iri_ = graph_.resolve(iri, base_, start);
  }

  /// A word that is not the prefix of a name. It is empty for one that is, which is taken all the same.
  std::string_view take_keyword() {
    const std::string_view word = lexer_.take_word();
    return lexer_.looking_at(":") ? "" : word;
  }

  char peek() {
    const char next = is_turtle_ ? lexer_.peek() : lexer_.peek_in_line();
    blame_ = lexer_.offset();
    return next;
  }

  bool take(std::string_view mark) { return peek() == mark.front() && lexer_.take(mark); }

  void expect(std::string_view mark) {
    if (!take(mark)) lexer_.fail_expecting(fmt::format("'{}'", mark));
  }

  std::string_view text_;
  bool is_turtle_;
  TurtleLexer lexer_;
  Piece piece_;
  RdfGraph graph_;
  std::size_t blame_ = 0;  ///< where an Error without a position belongs
  std::string base_;
  std::map<std::string, std::string, std::less<>> prefixes_;
  std::string iri_;
  std::string verb_;
};

}  // namespace

Parsed parse_rdf(const Document& document, Format format) {
  const std::string scope = local_scope_of(document);
  return parse_in_pieces(document, 0, [&](const Stretch& stretch) {
    // Any part of Turtle may rest on a prefix before it, so it is one piece.
    const std::size_t end =
        format == Format::Turtle ? document.text.size() : document.next_line(stretch.end - 1);
    return TurtleParser(document, scope, format, {stretch.begin, end}).run();
  });
}

}  // namespace credence
