// The small files in samples/, one for each format.
#pragma once

#include <string>
#include <string_view>

namespace credence::testing {

inline std::string sample_path(std::string_view name) {
  return std::string(CREDENCE_SOURCE_DIR "/tests/io/samples/").append(name);
}

}  // namespace credence::testing
