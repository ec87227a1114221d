// Lets a base or an export find its source files again after a move or a copy. It writes each as its own
// folder, "/./" and the way from there: "/data/out/./../birds.scm". So the name tells both where the file
// was, and where it is if the two have travelled together.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace credence {

[[nodiscard]] bool have_same_bytes(const std::filesystem::path& first, const std::filesystem::path& second);

/// The name of a source without the evidence ids that may follow the name of a MeTTa file.
[[nodiscard]] std::string_view file_of_source(std::string_view name);

/// The name of the file at `path` as a holder; empty for an empty path.
[[nodiscard]] std::string holder_at(const std::string& path);

/// The source `name` as the file `holder` writes it. Both are as `source_name_of` gives them; unless both are
/// paths, the name stays as it is.
[[nodiscard]] std::string anchored(const std::string& name, const std::string& holder);

/// Turns the names that one file holds back into those of sources.
class AnchorResolver {
 public:
  explicit AnchorResolver(const std::string& holder) : holder_(holder) {}

  [[nodiscard]] std::string resolve(const std::string& written);

 private:
  [[nodiscard]] std::string locate(const std::filesystem::path& old_folder,
                                   const std::filesystem::path& way) const;

  std::filesystem::path holder_;
  std::map<std::string, std::string> located_;
};

}  // namespace credence
