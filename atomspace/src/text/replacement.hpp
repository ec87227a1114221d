// A new file that takes the place of a path in one step.
#pragma once

#include <filesystem>
#include <string>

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
  std::string path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  Descriptor file_;
};

}  // namespace credence
