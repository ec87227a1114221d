// Splits IRIs into their parts, and joins those of a base and a reference.
#include "formats/rdf/iri.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/unicode.hpp"

namespace credence {
namespace {

/// Each part keeps its delimiter, so that an empty one differs from one that is absent.
struct IriParts {
  explicit IriParts(std::string_view iri) {
    const auto take = [&](std::size_t size) {
      const std::string_view part = iri.substr(0, size);
      iri.remove_prefix(part.size());
      return part;
    };
    if (is_absolute_iri(iri)) scheme = take(iri.find(':') + 1);
    if (iri.starts_with("//")) authority = take(iri.find_first_of("/?#", 2));
    path = take(iri.find_first_of("?#"));
    query = take(iri.find('#'));
    fragment = iri;
  }

  std::string_view scheme, authority, path, query, fragment;
};

std::string without_dot_segments(std::string_view path) {
  std::string kept;
  while (!path.empty()) {
    const std::string_view segment = path.substr(0, path.find('/', 1));
    path.remove_prefix(segment.size());
    if (segment == "." || segment == "..") {
      if (!path.empty()) path.remove_prefix(1);
    } else if (segment == "/." || segment == "/..") {
      const std::size_t slash = segment == "/." ? kept.size() : kept.rfind('/');
      kept.resize(slash == std::string::npos ? 0 : slash);
      if (path.empty()) kept += '/';
    } else {
      kept += segment;
    }
  }
  return kept;
}

}  // namespace

bool is_absolute_iri(std::string_view iri) {
  const auto* end = std::find_if_not(iri.begin(), iri.end(), [](char byte) {
    return is_letter(byte) || is_digit(byte) || byte == '+' || byte == '-' || byte == '.';
  });
  return end != iri.end() && *end == ':' && is_letter(iri.front());
}

std::string resolve_iri(std::string_view base, std::string_view reference) {
  const IriParts from(base);
  IriParts to(reference);
  std::string path;
  if (!to.authority.empty() || to.path.starts_with('/')) {
    path = without_dot_segments(to.path);
  } else if (to.path.empty()) {
    path = from.path;
    if (to.query.empty()) to.query = from.query;
  } else {
    const bool at_root = !from.authority.empty() && from.path.empty();
    path = without_dot_segments(
        std::string(at_root ? "/" : from.path.substr(0, from.path.rfind('/') + 1)).append(to.path));
  }
  return fmt::format("{}{}{}{}{}", from.scheme, to.authority.empty() ? from.authority : to.authority, path,
                     to.query, to.fragment);
}

}  // namespace credence
