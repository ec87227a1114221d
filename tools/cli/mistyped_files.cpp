// Compares a missing file's name with those of its neighbours.
#include "mistyped_files.hpp"

#include <filesystem>
#include <vector>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/suggest.hpp"
#include "credence/io/printable.hpp"

namespace credence::cli {

void refuse_mistyped_files(std::span<const std::string> paths) {
  namespace fs = std::filesystem;
  for (const std::string& path : paths) {
    std::error_code error;
    if (path == "-" || fs::exists(path, error) || error) continue;
    if (path.ends_with(')'))
      throw Error(Error::Kind::Usage, "there is no such file; a question needs -q before it", {path});

    std::vector<std::string> names;
    for (fs::directory_iterator file(fs::path(path).parent_path() / ".", error);
         file != fs::directory_iterator(); file.increment(error)) {
      names.push_back(file->path().filename());
    }
    const std::string hint = did_you_mean(fs::path(path).filename().string(), names);
    if (!hint.empty()) throw Error(Error::Kind::System, "there is no such file" + printable(hint), {path});
  }
}

}  // namespace credence::cli
