// A new file that takes the place of a path in one step.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "storage/writer_lock.hpp"
#include "text/descriptor.hpp"

namespace credence {

/// Without `commit`, nothing is left of it. A device or a pipe cannot be replaced, and is written directly.
class Replacement {
 public:
  explicit Replacement(const std::string& path);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  [[nodiscard]] int descriptor() const { return file_.number(); }
  void commit();

 private:
  /// If a stored base lies at the path, it locks that, or refuses to replace it.
  void claim_base();

  std::string path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::optional<WriterLock> lock_;  ///< so that no session writes to a file that is about to go
  Descriptor file_;
};

}  // namespace credence
