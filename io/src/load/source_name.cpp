// Checks the name of a source, and makes one for a file.
#include "load/source_name.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "credence/io/reader.hpp"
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

}  // namespace credence
