// An export cites the files that its statements came from. Where such a file is loaded too, the file has the
// last word, in whichever order the two came.
#pragma once

#include <string>
#include <vector>

#include "load/batch_writer.hpp"

namespace credence {

/// The sources, old or new, that will be mere copies once `writer` has added what `carrier` says. Sorted.
[[nodiscard]] std::vector<SourceId> superseded_copies(const AtomSpace& space, const BatchWriter& writer,
                                                      const std::string& carrier);

/// Retracts them, and warns where a copy said something that its file does not.
void drop_copies(AtomSpace& space, const std::vector<SourceId>& copies, LoadReport& report);

}  // namespace credence
