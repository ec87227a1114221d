// Checks the name of a source, makes one for a file, and shortens that for showing.
#include "parsing/source_name.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "credence/io/reader.hpp"
#include "store/content_hash.hpp"
#include "text/input.hpp"
#include "text/unicode.hpp"

namespace credence {

void check_source_name(std::string_view name) {
  if (name.empty()) throw Error(Error::Kind::Input, "a source needs a name");
  if (is_utf8(name) && name.find('\0') == std::string_view::npos) return;
  throw Error(Error::Kind::Input,
              fmt::format("the source {} is not UTF-8 text; save the file in that encoding",
                          quoted_for_message(name)));
}

std::string source_name_of(const std::string& path) {
  if (path == "-") return std::string(standard_input);
  std::error_code error;
  const auto resolved = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  std::string name = error ? path : resolved.string();
  if (is_utf8(name)) return name;

  // A path may be any bytes.
  std::string escaped;
  for (const char byte : name) {
    const auto code = static_cast<unsigned char>(byte);
    escaped += code < 0x80 ? std::string(1, byte) : fmt::format("%{:02X}", code);
  }
  return escaped;
}

std::uint64_t place_of(std::string_view path) { return text_hash(path) >> (64 - 4 * place_digits) | 1U; }

std::string way_from(const std::filesystem::path& folder, const std::string& path) {
  // Most files lie under the folder, and parsing a path is slow.
  if (const std::string start = folder.native() + '/'; folder.is_absolute() && path.starts_with(start))
    return path.substr(start.size());
  const std::filesystem::path file(path);
  const auto top_of = [](const std::filesystem::path& whole) { return *std::next(whole.begin()); };
  const bool near = file.is_absolute() && file.has_relative_path() && folder.is_absolute() &&
                    (!folder.has_relative_path() || top_of(folder) == top_of(file));
  return near ? file.lexically_relative(folder).string()
              : std::string(unknown_folder) + file.filename().string();
}

std::string shown_source(const std::string& name) {
  if (!name.starts_with('/') && !name.starts_with(unknown_folder)) return name;
  std::error_code ignored;
  return way_from(std::filesystem::current_path(ignored), name);
}

std::string shown_name_of(const Source& source) {
  return is_named_by_file(source) ? shown_source(source.name) : source.name;
}

}  // namespace credence
