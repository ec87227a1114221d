// A file that appears whole or not at all.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace credence {

/// Writes beside the target, and takes its place on `commit`. Until then, and after any fault, the target is
/// as it was. A path that ends in ".gz" is compressed. A device or a pipe is written directly.
/// A stored base is not replaced while it is open, or holds statements that a session was told.
/// One thread at a time may use it; faults throw an Error that names the path.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace credence
