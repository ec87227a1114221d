// A new file that takes the place of a path in one step.
#pragma once

#include <filesystem>
#include <string>

#include "text/descriptor.hpp"

namespace credence {

/// Keeps other writers from the file until it is closed. Throws an Error if one holds it.
void lock_for_writing(const Descriptor& file, const std::string& path);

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
  std::string path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  Descriptor old_file_;  ///< locked, so that no session writes to a file that is about to go
  Descriptor file_;
};

}  // namespace credence
