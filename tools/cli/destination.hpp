// Where results go: standard output, fitted to it if it is a terminal, or a file that appears whole.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "command.hpp"
#include "credence/io/output_file.hpp"

namespace credence::cli {

class Destination {
 public:
  /// As --format and -o say. It opens the file at once, so that a bad path costs no work.
  explicit Destination(const Invocation& invocation);
  /// Standard output.
  Destination(OutputFormat format, const Options& options);

  [[nodiscard]] const Output& output() const { return output_; }
  void commit();

  template <class Result>
  void deliver(const Result& result) {
    write(result, output_);
    commit();
  }

 private:
  void use_standard_output(const Options& options);

  std::optional<OutputFile> file_;
  Output output_;
};

}  // namespace credence::cli
