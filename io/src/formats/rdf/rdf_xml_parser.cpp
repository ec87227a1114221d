// Reads RDF/XML by section 7 of its 1.1 syntax: elements for nodes and for properties lie within each other
// by turns.
#include <fmt/format.h>

#include <memory>

#include "formats/parsers.hpp"
#include "formats/rdf/rdf_graph.hpp"
#include "formats/rdf/xml_reader.hpp"
#include "text/unicode.hpp"
#include "text/vocabulary.hpp"

namespace credence {
namespace {

constexpr std::string_view xml_namespace = "http://www.w3.org/XML/1998/namespace";

[[noreturn]] void refuse_rdf(std::string_view complaint) {
  throw Error(Error::Kind::Input, fmt::format("this is not valid RDF/XML: {}", complaint));
}

bool is_blank_text(std::string_view text) {
  return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

void append_xml_text(std::string& out, std::string_view text, bool is_attribute) {
  for (const char byte : text) {
    out += byte == '&'                   ? "&amp;"
           : byte == '<'                 ? "&lt;"
           : byte == '>'                 ? "&gt;"
           : byte == '"' && is_attribute ? "&quot;"
                                         : std::string_view(&byte, 1);
  }
}

std::string spelling_of(const XmlName& name) {
  return std::string(name.prefix).append(name.prefix.empty() ? "" : ":").append(name.local);
}

/// The attributes of one element, by what they do.
struct RdfAttributes {
  using Value = std::optional<std::string_view>;

  explicit RdfAttributes(std::span<const XmlAttribute> all) {
    for (const XmlAttribute& attribute : all) {
      const auto& [space, local, prefix] = attribute.name;
      if (space == xml_namespace) {
        if (local == "base") base = attribute.value;
        if (local == "lang") language = attribute.value;
      } else if (Value* own = space == rdf.iri || space.empty() ? named(local) : nullptr) {
        *own = attribute.value;
      } else if (!space.empty()) {
        properties.push_back(attribute);
      } else if (!lower_case(local).starts_with("xml")) {
        refuse_rdf(fmt::format("the attribute {} has no namespace", quoted_for_message(local)));
      }
    }
  }

  Value* named(std::string_view local) {
    for (const auto& [name, value] : {std::pair{"about", &about},
                                      {"ID", &id},
                                      {"nodeID", &node_id},
                                      {"resource", &resource},
                                      {"datatype", &datatype},
                                      {"parseType", &parse_type}}) {
      if (local == name) return value;
    }
    return nullptr;
  }

  Value base, language, about, id, node_id, resource, datatype, parse_type;
  std::vector<XmlAttribute> properties;
};

class RdfXmlParser final : public XmlHandler {
 public:
  RdfXmlParser(const Document& document, std::string_view scope, Piece& piece)
      : piece_(piece), graph_(document, scope, piece) {}

  void declare(std::string_view prefix, std::string_view space) override {
    piece_.prefixes.emplace(prefix, space);
  }

  void open(const XmlName& name, std::span<const XmlAttribute> all, std::size_t offset,
            std::uint32_t line) override {
    if (!open_.empty() && open_.back().holds == Holds::Markup) return open_markup(name, all);
    if (open_.empty()) check_root(name, all);
    const RdfAttributes attributes(all);
    Element element{.offset = offset, .line = line};
    element.scope = open_.empty() ? std::make_shared<const Scope>() : open_.back().scope;
    if (attributes.base || attributes.language) {
      element.scope = std::make_shared<Scope>(
          Scope{attributes.base ? iri_of(*attributes.base, element) : element.scope->base,
                std::string(attributes.language.value_or(element.scope->language))});
    }
    if (open_.empty() && name.space == rdf.iri && name.local == "RDF") {
      element.holds = Holds::Nodes;
    } else if (!open_.empty() && open_.back().holds == Holds::Properties) {
      open_property(name, attributes, element);
    } else {
      open_node(name, attributes, element);
    }
    open_.push_back(std::move(element));
  }

  void close(const XmlName& name) override {
    Element& element = open_.back();
    if (markup_depth_ > 0) {
      --markup_depth_;
      text_.append("</").append(spelling_of(name)).push_back('>');
      return;
    }
    if (element.holds == Holds::Value) state(element, literal_of(text_, element));
    if (element.holds == Holds::Markup) state(element, graph_.literal(text_, rdf["XMLLiteral"]));
    if (element.holds == Holds::Items) link_cell(element, graph_.resource(rdf["nil"]));
    text_.clear();
    open_.pop_back();
  }

  void text(std::string_view characters) override {
    const Holds holds = open_.back().holds;
    if (holds == Holds::Markup) return append_xml_text(text_, characters, false);
    if (holds == Holds::Value) {
      text_ += characters;
    } else if (!is_blank_text(characters)) {
      refuse_rdf("text stands outside the element of a property, or beside its resource");
    }
  }

 private:
  enum class Holds : std::uint8_t { Nodes, Properties, Value, Items, Markup, Nothing };

  struct Scope {
    std::string base;
    std::string language;
  };

  struct Element {
    Holds holds = Holds::Nothing;
    std::shared_ptr<const Scope> scope;
    std::size_t offset = 0;
    std::uint32_t line = 0;
    Batch::Ref node{};        ///< whose properties it holds
    std::size_t members = 0;  ///< of a container, so far

    // Of a property.
    Batch::Ref subject{};
    std::string predicate;
    std::string spelling;
    std::string datatype;
    std::optional<Batch::Ref> statement;  ///< the name that reifies it
    std::optional<Batch::Ref> last_cell;
  };

  static void check_root(const XmlName& name, std::span<const XmlAttribute> all) {
    const auto is_of_rdf = [](const XmlAttribute& attribute) { return attribute.name.space == rdf.iri; };
    if (name.space == rdf.iri || std::ranges::any_of(all, is_of_rdf)) return;
    throw Error(Error::Kind::Input,
                name.space == owl.iri && name.local == "Ontology"
                    ? "this is OWL/XML, which is not read; save the ontology as RDF/XML or Turtle"
                    : fmt::format("this XML is no RDF: it opens with {} and not with rdf:RDF",
                                  quoted_for_message(spelling_of(name))));
  }

  void open_node(const XmlName& name, const RdfAttributes& given, Element& element) {
    const int names = (given.about ? 1 : 0) + (given.id ? 1 : 0) + (given.node_id ? 1 : 0);
    if (names > 1) refuse_rdf("a node takes only one of rdf:about, rdf:ID and rdf:nodeID");
    if (given.resource || given.datatype || given.parse_type)
      refuse_rdf("a node stands here, and only a property takes rdf:resource, rdf:datatype or rdf:parseType");
    element.holds = Holds::Properties;
    element.node = given.id ? named_by_id(*given.id, element) : node_of(given.about, given, element);
    if (!open_.empty()) hold_node(open_.back(), element.node);
    if (name.space != rdf.iri || name.local != "Description")
      graph_.add(element.node, {rdf_type}, graph_.resource(iri_of(name)), element.line);
    state_attributes(element.node, given, element);
  }

  void hold_node(Element& parent, Batch::Ref node) {
    if (parent.holds == Holds::Nodes) return;
    if (parent.holds == Holds::Items) {
      const Batch::Ref cell = graph_.fresh_blank();
      link_cell(parent, cell);
      return graph_.add(cell, {rdf["first"]}, node, parent.line);
    }
    if (parent.holds != Holds::Value || !is_blank_text(text_) || !parent.datatype.empty())
      refuse_rdf("a property has only one value");
    text_.clear();
    parent.holds = Holds::Nothing;
    state(parent, node);
  }

  void link_cell(Element& property, Batch::Ref cell) {
    property.last_cell ? graph_.add(*property.last_cell, {rdf["rest"]}, cell, property.line)
                       : state(property, cell);
    property.last_cell = cell;
  }

  void open_property(const XmlName& name, const RdfAttributes& given, Element& element) {
    const bool is_of_rdf = name.space == rdf.iri;
    if (given.about || (is_of_rdf && name.local == "Description"))
      refuse_rdf("a property stands here, and a node must lie within one");
    Element& parent = open_.back();
    element.subject = parent.node;
    element.predicate =
        is_of_rdf && name.local == "li" ? rdf[fmt::format("_{}", ++parent.members)] : iri_of(name);
    element.spelling = spelling_of(name);
    if (given.id) element.statement = named_by_id(*given.id, element);
    const bool is_empty = given.resource || given.node_id || !given.properties.empty();
    if ((is_empty && (given.parse_type || given.datatype)) || (given.resource && given.node_id))
      refuse_rdf("these attributes give the property more than one value");

    if (is_empty) {
      const Batch::Ref object = node_of(given.resource, given, element);
      state(element, object);
      state_attributes(object, given, element);
    } else if (given.parse_type == "Resource") {
      element.holds = Holds::Properties;
      element.node = graph_.fresh_blank();
      state(element, element.node);
    } else {
      element.holds = !given.parse_type                  ? Holds::Value
                      : given.parse_type == "Collection" ? Holds::Items
                                                         : Holds::Markup;
      if (given.datatype) element.datatype = iri_of(*given.datatype, element);
    }
  }

  void open_markup(const XmlName& name, std::span<const XmlAttribute> all) {
    ++markup_depth_;
    (text_ += '<') += spelling_of(name);
    for (const auto& [attribute, value] : all) {
      append_xml_text(text_.append(" ").append(spelling_of(attribute)).append("=\""), value, true);
      text_ += '"';
    }
    text_ += '>';
  }

  void state(const Element& property, Batch::Ref object) {
    graph_.add(property.subject, {property.predicate, property.spelling}, object, property.line);
    if (!property.statement) return;
    for (const auto& [part, value] : {std::pair{"type", graph_.resource(rdf["Statement"])},
                                      {"subject", property.subject},
                                      {"predicate", graph_.resource(property.predicate)},
                                      {"object", object}})
      graph_.add(*property.statement, {rdf[part]}, value, property.line);
  }

  void state_attributes(Batch::Ref node, const RdfAttributes& given, const Element& element) {
    for (const auto& [name, value] : given.properties) {
      const std::string predicate = iri_of(name);
      graph_.add(node, {predicate, spelling_of(name)},
                 predicate == rdf_type ? graph_.resource(iri_of(value, element)) : literal_of(value, element),
                 element.line);
    }
  }

  Batch::Ref node_of(RdfAttributes::Value reference, const RdfAttributes& given, const Element& element) {
    if (reference) return graph_.resource(iri_of(*reference, element));
    if (given.node_id && (given.node_id->empty() || given.node_id->starts_with('-')))
      refuse_rdf("an rdf:nodeID opens with a letter");
    return given.node_id ? graph_.blank(*given.node_id) : graph_.fresh_blank();
  }

  Batch::Ref named_by_id(std::string_view id, const Element& element) {
    return graph_.resource(iri_of(fmt::format("#{}", id), element));
  }

  Batch::Ref literal_of(std::string_view text, const Element& element) {
    if (!element.datatype.empty()) return graph_.literal(text, element.datatype);
    const std::string& language = element.scope->language;
    return language.empty() ? graph_.literal(text, xsd_string) : graph_.tagged_literal(text, language);
  }

  std::string iri_of(std::string_view reference, const Element& element) {
    return graph_.resolve(reference, element.scope->base, element.offset);
  }

  static std::string iri_of(const XmlName& name) {
    if (name.space.empty())
      refuse_rdf(fmt::format("the element {} has no namespace", quoted_for_message(name.local)));
    return std::string(name.space).append(name.local);
  }

  Piece& piece_;
  RdfGraph graph_;
  std::vector<Element> open_;
  std::string text_;
  std::size_t markup_depth_ = 0;  ///< of the elements within a literal
};

}  // namespace

Parsed parse_rdf_xml(const Document& document) {
  const std::string scope = local_scope_of(document);
  return parse_in_pieces(document, 0, [&](const Stretch& stretch) {
    Piece piece;
    parse_only_in_order(stretch, piece);
    RdfXmlParser parser(document, scope, piece);
    if (read_xml(document.text, parser, document.options.control)) piece.end = document.text.size();
    return piece;
  });
}

}  // namespace credence
