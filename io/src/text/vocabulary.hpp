// The namespaces that every user of RDF knows by their prefixes.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace credence {

struct Namespace {
  std::string_view prefix;
  std::string_view iri;

  [[nodiscard]] std::string operator[](std::string_view local) const {
    return std::string(iri).append(local);
  }
};

inline constexpr Namespace rdf{"rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"};
inline constexpr Namespace rdfs{"rdfs", "http://www.w3.org/2000/01/rdf-schema#"};
inline constexpr Namespace owl{"owl", "http://www.w3.org/2002/07/owl#"};
inline constexpr Namespace xsd{"xsd", "http://www.w3.org/2001/XMLSchema#"};
inline constexpr Namespace skos{"skos", "http://www.w3.org/2004/02/skos/core#"};
inline constexpr std::array usual_namespaces{rdf, rdfs, owl, xsd, skos};

/// The IRI of a name such as "owl:sameAs". Any other name stays as it is.
[[nodiscard]] inline std::string with_usual_namespace(std::string_view name) {
  const std::size_t colon = name.find(':');
  for (const Namespace& known : usual_namespaces) {
    if (colon != std::string_view::npos && name.substr(0, colon) == known.prefix)
      return known[name.substr(colon + 1)];
  }
  return std::string(name);
}

/// The inverse. It is empty for any other name.
[[nodiscard]] inline std::string with_usual_prefix(std::string_view name) {
  if (!name.starts_with("http://www.w3.org/")) return {};
  for (const Namespace& known : usual_namespaces) {
    if (name.starts_with(known.iri))
      return std::string(known.prefix).append(":").append(name.substr(known.iri.size()));
  }
  return {};
}

}  // namespace credence
