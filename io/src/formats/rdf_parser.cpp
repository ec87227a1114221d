// Reads N-Triples and Turtle through serd.
#include <fmt/core.h>
#include <serd/serd.h>

#include <cstdio>
#include <exception>
#include <memory>

#include "credence/atomspace/limits.hpp"
#include "formats/parsers.hpp"
#include "formats/records/record_reader.hpp"
#include "store/content_hash.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

constexpr std::string_view rdf_type = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";
constexpr std::string_view rdf_rest = "http://www.w3.org/1999/02/22-rdf-syntax-ns#rest";
constexpr std::string_view rdf_nil = "http://www.w3.org/1999/02/22-rdf-syntax-ns#nil";
constexpr std::string_view rdfs_subclass = "http://www.w3.org/2000/01/rdf-schema#subClassOf";
constexpr std::string_view xsd = "http://www.w3.org/2001/XMLSchema#";

std::string_view text_of_node(const SerdNode& node) {
  return {reinterpret_cast<const char*>(node.buf), node.n_bytes};
}

bool is_numeric_datatype(std::string_view iri) {
  if (!iri.starts_with(xsd)) return false;
  const std::string name = lower_case(iri.substr(xsd.size()));
  for (const std::string_view ending :
       {"integer", "int", "long", "short", "byte", "decimal", "double", "float"}) {
    if (name.ends_with(ending)) return true;
  }
  return false;
}

class RdfParser {
 public:
  RdfParser(const Document& document, std::size_t begin, std::size_t end)
      : document_(document),
        at_(begin),
        piece_{.end = end},
        blank_prefix_(fmt::format("_:{:012x}-", text_hash(document.source) >> 16U)) {}

  Piece run(SerdSyntax syntax) {
    const std::unique_ptr<SerdReader, decltype(&serd_reader_free)> reader(
        serd_reader_new(syntax, this, nullptr, guarded<&RdfParser::on_base>, guarded<&RdfParser::on_prefix>,
                        guarded<&RdfParser::on_triple>, guarded<&RdfParser::on_end>),
        serd_reader_free);
    serd_reader_set_strict(reader.get(), true);
    serd_reader_set_error_sink(reader.get(), guarded<&RdfParser::on_error>, this);
    // Serd tells no one where a triple is, so it gets a byte at a time, and the place is known here.
    const SerdStatus status = serd_reader_read_source(
        reader.get(), next_byte, [](void* /*parser*/) { return 0; }, this,
        reinterpret_cast<const std::uint8_t*>(""), 1);
    if (failure_) std::rethrow_exception(failure_);
    if (status > SERD_FAILURE || at_ < piece_.end) throw Fault({last_offset(), "this is not valid RDF"});
    return std::move(piece_);
  }

 private:
  enum class Nest : bool { Blank, List };

  /// A callback for serd, which no exception may pass through.
  template <auto handler, class... Arguments>
  static SerdStatus guarded(void* handle, Arguments... arguments) {
    auto& self = *static_cast<RdfParser*>(handle);
    try {
      if (!self.failure_) (self.*handler)(arguments...);
    } catch (const Error& error) {
      self.failure_ = std::make_exception_ptr(Fault({self.last_offset(), error.message(), error.kind()}));
    } catch (...) {
      self.failure_ = std::current_exception();
    }
    return self.failure_ ? SERD_ERR_BAD_SYNTAX : SERD_SUCCESS;
  }

  static std::size_t next_byte(void* byte, std::size_t /*size*/, std::size_t /*count*/, void* handle) {
    auto& self = *static_cast<RdfParser*>(handle);
    if (self.at_ == self.piece_.end || self.failure_) return 0;
    const char next = self.document_.text[self.at_++];
    self.line_ = self.piece_.lines;
    if (next == '\n') ++self.piece_.lines;
    *static_cast<char*>(byte) = next;
    return 1;
  }

  [[nodiscard]] std::size_t last_offset() const { return at_ == 0 ? 0 : at_ - 1; }

  void on_base(const SerdNode* iri) { serd_env_set_base_uri(names_.get(), iri); }
  void on_prefix(const SerdNode* name, const SerdNode* iri) { serd_env_set_prefix(names_.get(), name, iri); }
  void on_end(const SerdNode* /*blank*/) { leave(Nest::Blank); }

  void on_error(const SerdError* error) {
    std::array<char, 200> message{};
    std::vsnprintf(message.data(), message.size(), error->fmt, *error->args);
    const std::string_view text = message.data();
    throw Fault({last_offset(),
                 "this is not valid RDF: " + printable(text.substr(0, text.find_last_not_of('\n') + 1))});
  }

  void on_triple(SerdStatementFlags flags, const SerdNode* /*graph*/, const SerdNode* subject,
                 const SerdNode* predicate, const SerdNode* object, const SerdNode* datatype,
                 const SerdNode* language) {
    const std::array ends{resource(*subject), object->type == SERD_LITERAL
                                                  ? literal(*object, datatype, language)
                                                  : resource(*object)};
    const std::string_view relation = expanded(*predicate);
    track_nesting(flags, relation == rdf_rest && text_of_node(*object) == rdf_nil);

    const auto& mapped = document_.options.relation_types;
    std::string_view key = relation;
    if (!mapped.contains(key)) key = text_of_node(*predicate);
    if (!mapped.contains(key)) key = relation.substr(relation.find_last_of("#/") + 1);
    const Batch::Ref atom =
        !mapped.contains(key) && (relation == rdf_type || relation == rdfs_subclass)
            ? piece_.batch.link(relation == rdf_type ? Type::Member : Type::Inheritance, ends)
            : add_triple(piece_, document_.options, key, relation, ends);
    piece_.batch.claims().push_back({.atom = atom, .value = document_.default_value(), .line = line_});
  }

  /// Serd recurses into brackets without a limit of its own.
  void track_nesting(SerdStatementFlags flags, bool ends_list) {
    if ((flags & SERD_LIST_S_BEGIN) != 0) nests_.push_back(Nest::List);
    if ((flags & SERD_LIST_O_BEGIN) != 0) nests_.push_back(Nest::List);
    if ((flags & SERD_ANON_O_BEGIN) != 0) nests_.push_back(Nest::Blank);
    if (ends_list) leave(Nest::List);
    if (nests_.size() > limits::nesting) refuse_nesting(last_offset());
  }

  void leave(Nest nest) {
    if (!nests_.empty() && nests_.back() == nest) nests_.pop_back();
  }

  /// Valid until the next call.
  std::string_view expanded(const SerdNode& node) {
    if (node.type == SERD_URI && serd_uri_string_has_scheme(node.buf)) return text_of_node(node);
    SerdNode full = serd_env_expand_node(names_.get(), &node);
    if (full.buf == nullptr)
      throw Error(Error::Kind::Input, "no @prefix declares " + quoted_for_message(text_of_node(node)));
    scratch_ = text_of_node(full);
    serd_node_free(&full);
    return scratch_;
  }

  Batch::Ref resource(const SerdNode& node) {
    if (node.type != SERD_BLANK) return piece_.batch.node(Type::Concept, expanded(node));
    // The label of a blank node means nothing outside its file.
    return piece_.batch.node(Type::Concept, blank_prefix_ + std::string(text_of_node(node)));
  }

  Batch::Ref literal(const SerdNode& node, const SerdNode* datatype, const SerdNode* language) {
    const std::string_view text = text_of_node(node);
    if (language != nullptr && language->buf != nullptr) {
      return piece_.batch.node(Type::Concept,
                               fmt::format("{}@{}", text, lower_case(text_of_node(*language))));
    }
    const bool number = datatype != nullptr && datatype->buf != nullptr &&
                        is_numeric_datatype(expanded(*datatype)) && parse_number(text);
    return piece_.batch.node(number ? Type::Number : Type::Concept, text);
  }

  const Document& document_;
  std::size_t at_;
  Piece piece_;
  std::string blank_prefix_;
  std::uint32_t line_ = 0;
  std::unique_ptr<SerdEnv, decltype(&serd_env_free)> names_{serd_env_new(nullptr), serd_env_free};
  std::vector<Nest> nests_;
  std::string scratch_;
  std::exception_ptr failure_;
};

}  // namespace

Parsed parse_rdf(const Document& document, Format format) {
  return parse_in_pieces(document, 0, [&](const Stretch& stretch) {
    // Any part of Turtle may rest on a prefix before it, so it is one piece.
    if (format == Format::Turtle) return RdfParser(document, 0, document.text.size()).run(SERD_TURTLE);
    return RdfParser(document, stretch.begin, document.next_line(stretch.end - 1)).run(SERD_NTRIPLES);
  });
}

}  // namespace credence
