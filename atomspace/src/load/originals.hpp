// An export cites the files that its statements came from. Where such a file is loaded too, the file has the
// last word, in whichever order the two came.
#pragma once

#include <string>

#include "credence/atomspace/reader.hpp"

namespace credence {

/// After `loaded` was loaded: retracts the cited copies of files that are present themselves, and warns where
/// a copy said something that its file does not.
void prefer_originals(AtomSpace& space, const std::string& loaded, LoadReport& report);

}  // namespace credence
