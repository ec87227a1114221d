// Reads the OBO flat file format, 1.2 and 1.4, a stanza at a time. Terms keep their ids as names.
#include <fmt/format.h>

#include <set>

#include "formats/parsers.hpp"
#include "formats/rdf/rdf_graph.hpp"
#include "text/unicode.hpp"
#include "text/vocabulary.hpp"

namespace credence {
namespace {

using RelationNames = std::set<std::string_view>;

/// A tag that stands for a term of RDFS or OWL.
struct OboAxiom {
  std::string_view tag;
  std::string_view of_term;     ///< its predicate in a Term or an Instance
  std::string_view of_typedef;  ///< its predicate in a Typedef, or the class of those that say `true`
  /// Between terms, `relationship: part_of B` says that each A is part of some B. It does not follow that
  /// each B has an A as a part, so some axioms hold only of a relation among instances.
  bool needs_instances = false;
};

constexpr auto obo_axioms = std::to_array<OboAxiom>({
    {"is_a", "rdfs:subClassOf", "rdfs:subPropertyOf"},
    {"instance_of", "rdf:type", ""},
    {"equivalent_to", "owl:equivalentClass", "owl:equivalentProperty"},
    {"disjoint_from", "owl:disjointWith", "owl:propertyDisjointWith", true},
    {"is_transitive", "", "owl:TransitiveProperty"},
    {"inverse_of", "", "owl:inverseOf", true},
    {"domain", "", "rdfs:domain", true},
    {"range", "", "rdfs:range", true},
    {"is_symmetric", "", "owl:SymmetricProperty", true},
    {"is_functional", "", "owl:FunctionalProperty", true},
    {"is_inverse_functional", "", "owl:InverseFunctionalProperty", true},
});

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

/// Takes the next word off the front of `rest`.
std::string_view take_obo_word(std::string_view& rest) {
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
  rest = without_blanks(rest.substr(word.size()));
  return word;
}

/// The relations that hold between terms.
RelationNames relations_of_terms(const Document& document) {
  RelationNames names;
  bool is_term = false;
  for (std::size_t at = 0, end = 0; at < document.text.size(); at = end) {
    end = document.next_line(at);
    const std::string_view line = without_blanks(document.text.substr(at, end - at));
    if (line.starts_with('[')) is_term = line.starts_with("[Term]");
    if (!is_term || (!line.starts_with("relationship:") && !line.starts_with("intersection_of:"))) continue;
    std::string_view value = without_blanks(line.substr(line.find(':') + 1));
    names.insert(take_obo_word(value));
  }
  return names;
}

class OboParser {
 public:
  OboParser(const Document& document, const RelationNames& of_terms, const Stretch& stretch)
      : document_(document), of_terms_(of_terms), stretch_(stretch), graph_(document, "", piece_) {}

  Piece run() {
    const std::string_view text = document_.text_of(stretch_);
    for (piece_.end = stretch_.begin; piece_.end < text.size(); ++piece_.lines) {
      const std::size_t offset = piece_.end;
      const std::size_t end = document_.next_line(offset);
      const std::string_view line = without_blanks(text.substr(offset, end - offset));
      if (line.starts_with('[')) {
        if (offset >= stretch_.end) break;
        open_stanza(line, offset);
      } else if (!line.empty() && !line.starts_with('!')) {
        add_clause(line, offset);
      }
      piece_.end = end;
    }
    finish_stanza();
    piece_.opening = "\n[";
    return std::move(piece_);
  }

 private:
  enum class Stanza : std::uint8_t { Header, Term, Typedef, Instance, Other };

  struct Clause {
    std::string_view tag;
    std::string_view value;  ///< with its escapes, but without a comment and qualifiers
    std::string_view qualifiers;
    std::size_t offset = 0;
    std::uint32_t line = 0;
  };

  void open_stanza(std::string_view line, std::size_t offset) {
    finish_stanza();
    const std::size_t close = line.find(']');
    if (close == std::string_view::npos)
      throw Fault({offset, "a stanza opens with its kind in brackets, such as [Term]"});
    const std::string_view kind = line.substr(1, close - 1);
    stanza_ = kind == "Term"       ? Stanza::Term
              : kind == "Typedef"  ? Stanza::Typedef
              : kind == "Instance" ? Stanza::Instance
                                   : Stanza::Other;
    stanza_offset_ = offset;
    if (stanza_ == Stanza::Other)
      piece_.warn(offset, fmt::format("a stanza of the kind {} is skipped", quoted_for_message(kind)));
  }

  void add_clause(std::string_view line, std::size_t offset) {
    const std::size_t colon = line.find(':');
    const std::string_view tag = without_blanks(line.substr(0, colon));
    if (colon == std::string_view::npos || tag.empty() ||
        tag.find_first_of(" \t<\"") != std::string_view::npos)
      throw Fault(
          {offset, "this is not valid OBO: a line is a tag, a colon and a value, such as is_a: GO:0008150"});
    if (stanza_ == Stanza::Header && tag == "import")
      piece_.warn(offset, "an import is not followed; load that ontology beside this one");
    if (stanza_ == Stanza::Header && tag == "id") throw Fault({offset, "this id has no [Term] above it"});
    if (stanza_ == Stanza::Header || stanza_ == Stanza::Other) return;

    std::string_view value = line.substr(colon + 1);
    value = without_blanks(value.substr(0, find_mark(value, '!')));
    // Braces are also part of the names of chemicals.
    const std::size_t brace = value.ends_with('}') ? find_mark(value, '{') : std::string_view::npos;
    const bool is_qualified =
        brace != std::string_view::npos && value.find('=', brace) != std::string_view::npos;
    clauses_.push_back({tag, is_qualified ? without_blanks(value.substr(0, brace)) : value,
                        is_qualified ? value.substr(brace) : "", offset, piece_.lines});
  }

  /// The first that follows a blank, outside quotes.
  static std::size_t find_mark(std::string_view value, char mark) {
    if (value.find(mark) == std::string_view::npos) return std::string_view::npos;
    bool is_quoted = false;
    for (std::size_t at = 0; at < value.size(); ++at) {
      if (value[at] == mark && !is_quoted && (at == 0 || value[at - 1] == ' ' || value[at - 1] == '\t'))
        return at;
      if (value[at] == '"') is_quoted = !is_quoted;
      if (value[at] == '\\') ++at;
    }
    return std::string_view::npos;
  }

  void finish_stanza() {
    if (stanza_ == Stanza::Header || stanza_ == Stanza::Other) return;
    const auto id = std::ranges::find(clauses_, "id", &Clause::tag);
    if (id == clauses_.end() || id->value.empty()) throw Fault({stanza_offset_, "this stanza has no id"});
    id_ = id->value;
    const bool is_obsolete = says_true("is_obsolete");
    for (const Clause& clause : clauses_) {
      if (clause.tag == "id" && &clause != &*id)
        throw Fault({clause.offset, "a stanza has one id; is a [Term] missing?"});
      // Its name would compete with that of the term which replaced it.
      const bool is_void = is_obsolete && clause.tag != "is_obsolete" && clause.tag != "replaced_by" &&
                           clause.tag != "consider";
      try {
        if (clause.tag != "id" && !is_void) state(clause);
      } catch (const Error& error) {
        throw Fault({clause.offset, error.message(), error.kind()});
      }
    }
    clauses_.clear();
  }

  [[nodiscard]] bool says_true(std::string_view tag) const {
    return std::ranges::any_of(
        clauses_, [&](const Clause& clause) { return clause.tag == tag && clause.value == "true"; });
  }

  void state(const Clause& clause) {
    const std::string_view tag = clause.tag;
    std::string_view rest = clause.value;
    if (clause.qualifiers.find("gci_") != std::string_view::npos ||
        clause.qualifiers.find("ardinality=\"0\"") != std::string_view::npos)
      return piece_.warn(clause.offset,
                         "a clause that holds only under a condition, or denies its link, is skipped");
    const bool is_pair = rest.find_first_of(" \t") != std::string_view::npos;
    if (tag == "relationship" || tag == "property_value" || (tag == "intersection_of" && is_pair)) {
      if (!is_pair) throw Error(Error::Kind::Input, fmt::format("{} takes a relation and its value", tag));
      const std::string relation = unescaped(take_obo_word(rest));
      return add(relation, rest.starts_with('"') ? rest : take_obo_word(rest), clause);
    }
    const auto* axiom =
        std::ranges::find(obo_axioms, tag == "intersection_of" ? "is_a" : tag, &OboAxiom::tag);
    if (axiom != obo_axioms.end() && state_axiom(*axiom, clause)) return;
    if (rest.empty()) return;
    if (tag == "union_of" && stanza_ == Stanza::Term)
      return graph_.add(node(take_obo_word(rest)), {rdfs["subClassOf"]}, node(id_), clause.line);
    if (tag == "name") return graph_.add(node(id_), {label_, tag}, node(rest), clause.line);
    add(tag, tag == "xref" && !rest.starts_with('"') ? take_obo_word(rest) : rest, clause);
  }

  bool state_axiom(const OboAxiom& axiom, const Clause& clause) {
    std::string_view rest = clause.value;
    const std::string_view value = take_obo_word(rest);
    if (value.empty()) throw Error(Error::Kind::Input, fmt::format("{} needs a value", clause.tag));
    const std::string_view meaning = stanza_ == Stanza::Typedef ? axiom.of_typedef : axiom.of_term;
    const bool is_among_terms =
        stanza_ == Stanza::Typedef && (of_terms_.contains(id_) || of_terms_.contains(value));
    if (meaning.empty() || (axiom.needs_instances && is_among_terms && !says_true("is_class_level")))
      return false;
    const bool is_class = meaning[meaning.find(':') + 1] < 'a';
    if (!is_class) {
      graph_.add(node(id_), {with_usual_namespace(meaning), clause.tag}, node(value), clause.line);
    } else if (value == "true") {
      graph_.add(node(id_), {rdf_type}, graph_.resource(with_usual_namespace(meaning)), clause.line);
    }
    return true;
  }

  /// Of a value in quotes, only that text counts, and not the references after it.
  void add(std::string_view relation, std::string_view value, const Clause& clause) {
    if (value.starts_with('"')) {
      std::size_t end = 1;
      while (end < value.size() && value[end] != '"') end += value[end] == '\\' ? 2 : 1;
      if (end >= value.size() && clause.tag != "comment")
        throw Error(Error::Kind::Input, "a closing quote is missing");
      if (clause.tag != "comment") value = value.substr(1, end - 1);
    }
    graph_.add(node(id_), {relation}, node(value), clause.line);
  }

  Batch::Ref node(std::string_view text) {
    return text.find('\\') == std::string_view::npos ? graph_.resource(text)
                                                     : graph_.resource(unescaped(text));
  }

  static std::string unescaped(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const bool is_escape = text[at] == '\\' && at + 1 < text.size();
      const char byte = text[is_escape ? ++at : at];
      plain += !is_escape ? byte : byte == 'n' ? '\n' : byte == 't' ? '\t' : byte == 'W' ? ' ' : byte;
    }
    return plain;
  }

  const Document& document_;
  const RelationNames& of_terms_;
  Stretch stretch_;
  Piece piece_;
  RdfGraph graph_;
  std::string label_ = rdfs["label"];
  Stanza stanza_ = Stanza::Header;
  std::size_t stanza_offset_ = 0;
  std::vector<Clause> clauses_;
  std::string_view id_;
};

}  // namespace

Parsed parse_obo(const Document& document) {
  const RelationNames of_terms = relations_of_terms(document);
  return parse_in_pieces(
      document, 0, [&](const Stretch& stretch) { return OboParser(document, of_terms, stretch).run(); });
}

}  // namespace credence
