// How a base or an export names its sources, so that they are known again wherever it is read:
//
//   ../birds.scm@@DIGEST-PLACE     a file: the way to it, a hash of its bytes and a hash of its path
//   ../birds.metta@@DIGEST-PLACE#4 the same, with evidence ids
//   shell@@ID                      a name that means another source in each base
//   census                         a name that means one source everywhere
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "credence/atomspace/atom_space.hpp"
#include "credence/io/reader.hpp"

namespace credence {

/// The holder at a path that may be empty.
[[nodiscard]] inline std::string holder_at(const std::string& path) {
  return path.empty() ? path : source_name_of(path);
}

class Citations {
 public:
  /// `holder` is the base or export, as `source_name_of` names it. Without one, ways start from the current
  /// folder.
  explicit Citations(const std::string& holder);

  // Any threads may call these at once.
  [[nodiscard]] std::string write_name(const Source& source) const;
  [[nodiscard]] std::string write_carrier(const Source& source) const;
  /// Empty unless the source has an original that its name does not tell, as a row that names its source has.
  [[nodiscard]] std::string write_original(const Source& source) const;

  /// The source that `carrier` cites.
  [[nodiscard]] Source read(std::string_view name, std::string_view original, const Source& carrier);
  [[nodiscard]] Source read_carrier(std::string_view written);

 private:
  [[nodiscard]] std::string write_file(const FileVersion& file) const;
  /// Null unless `written` names a file.
  [[nodiscard]] std::shared_ptr<const FileVersion> read_file(std::string_view written);
  [[nodiscard]] std::string path_at(std::string_view way, std::uint64_t place) const;

  std::filesystem::path folder_;
  std::map<std::string, std::shared_ptr<const FileVersion>, std::less<>> files_;
};

}  // namespace credence
