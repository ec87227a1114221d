// What the commands that reason or learn share: they load files, and end with a summary.
#pragma once

#include <optional>

#include "command.hpp"
#include "console.hpp"
#include "destination.hpp"

namespace credence::cli {

class Job {
 public:
  [[nodiscard]] static Flag summary_flag() {
    return {"summary", "FILE", "Write how the run went, as one JSON object", Flag::Takes::OutputFile};
  }

  /// Opens the file of --summary at once, so that a fault in its name costs no work.
  explicit Job(const Invocation& invocation, bool shows_all_warnings = false)
      : invocation_(invocation), shows_all_warnings_(shows_all_warnings) {
    if (const auto path = invocation.value("summary")) summary_file_.emplace(*path);
  }

  /// Loads the files, and calls `work(base)`, which delivers its results and returns their summary. If the
  /// first file is a stored base, it supplies the options that no flag gives.
  template <class Work>
  Exit run(std::span<const std::string> files, const Work& work) {
    KnowledgeBase base(with_flags(as_stored_in(files.front(), invocation_.settings), invocation_));
    const bool is_loaded = console.load(base, files, shows_all_warnings_);
    return conclude(is_loaded ? work(base) : Summary{.stop = StopReason::Interrupted});
  }

  Exit conclude(const Summary& summary) {
    if (summary_file_) {
      summary_file_->write(to_json(summary));
      summary_file_->commit();
    }
    return console.conclude(summary, shows_all_warnings_);
  }

  Console console;

 private:
  const Invocation& invocation_;
  bool shows_all_warnings_;
  std::optional<OutputFile> summary_file_;
};

}  // namespace credence::cli
