// The page that the setting `report` asks for: one HTML file that holds a run's results and needs nothing
// else.
#pragma once

#include <string>

#include "credence/io/output_file.hpp"
#include "credence/report/finished_run.hpp"

namespace credence {

class Page {
 public:
  /// Opens the file at once, so that a bad path costs no work. Throws a usage error unless the path names an
  /// HTML file that `space` was not loaded from.
  Page(const std::string& path, const AtomSpace& space);

  /// `run` has finished with `answers`, and the evidence has not changed since it began. Call it once.
  void write(FinishedRun& run, const Answers& answers);

 private:
  OutputFile file_;
};

}  // namespace credence
