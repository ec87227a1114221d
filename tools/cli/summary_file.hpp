// The file that --summary names. It is opened before the work, so that a fault in its name costs none.
#pragma once

#include <optional>

#include "command.hpp"
#include "destination.hpp"

namespace credence::cli {

class SummaryFile {
 public:
  [[nodiscard]] static Flag flag() {
    return {"summary", "FILE", "Write how the run went, as one JSON object", Flag::Takes::OutputFile};
  }

  explicit SummaryFile(const Invocation& invocation) {
    if (const auto path = invocation.value("summary")) file_.emplace(*path);
  }

  /// It does nothing where the flag was not given.
  void write(const Summary& summary) {
    if (!file_) return;
    file_->write(to_json(summary));
    file_->commit();
  }

 private:
  std::optional<OutputFile> file_;
};

}  // namespace credence::cli
