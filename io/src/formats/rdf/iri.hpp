// Resolves relative IRIs, by section 5.2 of RFC 3986.
#pragma once

#include <string>
#include <string_view>

namespace credence {

/// Whether it opens with a scheme, such as "https:".
[[nodiscard]] bool is_absolute_iri(std::string_view iri);

/// `reference` must be relative.
[[nodiscard]] std::string resolve_iri(std::string_view base, std::string_view reference);

/// Whether an IRI may hold this byte of UTF-8.
[[nodiscard]] constexpr bool fits_in_iri(char byte) {
  return static_cast<unsigned char>(byte) > ' ' && byte != '<' && byte != '>' && byte != '"' && byte != '{' &&
         byte != '}' && byte != '|' && byte != '^' && byte != '`' && byte != '\\';
}

}  // namespace credence
