// Formats by extension.
#include "credence/atomspace/format.hpp"

#include <array>

#include "credence/atomspace/ids.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

/// In the order of `Format`.
constexpr auto extensions =
    std::to_array<std::string_view>({"scm", "metta", "tsv", "csv", "nt", "ttl", "jsonl", "pb", "kb"});

}  // namespace

std::string_view extension_of(Format format) { return extensions[index_of(format)]; }

std::optional<Format> format_named(std::string_view extension) {
  const auto* found = std::find(extensions.begin(), extensions.end(), lower_case(extension));
  if (found == extensions.end()) return std::nullopt;
  return static_cast<Format>(found - extensions.begin());
}

std::optional<Format> format_of(std::string_view path) {
  if (lower_case(path).ends_with(".gz")) path.remove_suffix(3);
  const std::size_t dot = path.rfind('.');
  return dot == std::string_view::npos ? std::nullopt : format_named(path.substr(dot + 1));
}

}  // namespace credence
