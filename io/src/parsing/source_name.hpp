// The names of sources, which every format must be able to write and read back.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "credence/atomspace/atom_space.hpp"

namespace credence {

/// Stands for the folder of a file to which the only way leads through the root.
inline constexpr std::string_view unknown_folder = ".../";
/// The hexadecimal digits of a place.
inline constexpr std::size_t place_digits = 12;

/// Throws an Error unless the name is UTF-8 text, and not empty.
void check_source_name(std::string_view name);

/// The hash that stands for an absolute path in what is written. It is never 0.
[[nodiscard]] std::uint64_t place_of(std::string_view path);
/// A relative path, or `unknown_folder` and the file's name where that would spell out the absolute one.
[[nodiscard]] std::string way_from(const std::filesystem::path& folder, const std::string& path);

/// Whether `name` is `whole`, with or without MeTTa's evidence ids after it.
[[nodiscard]] inline bool is_part_of(std::string_view name, std::string_view whole) {
  return name.starts_with(whole) && (name.size() == whole.size() || name[whole.size()] == '#');
}

[[nodiscard]] inline bool is_named_by_file(const Source& source) {
  return source.original && is_part_of(source.name, source.original->path);
}

/// Statements get these names for want of another. Everyone uses them, so they say nothing of who spoke.
inline constexpr std::array<std::string_view, 3> default_sources{"shell", "told", "table"};

[[nodiscard]] inline bool is_default_source(std::string_view name) {
  return std::ranges::count(default_sources, name) != 0;
}

}  // namespace credence
