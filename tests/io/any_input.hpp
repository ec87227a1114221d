// What must hold of any bytes in any format. The fuzzers and a seeded test both check it.
#pragma once

#include "base.hpp"

namespace credence::testing {

/// Either the bytes are refused and nothing is kept, or they give a base that `again` gives back unchanged.
/// Returns what went wrong, if anything.
inline std::string fault_in_reading(std::string_view bytes, Format format, Format again) {
  Base base;
  try {
    base.load(bytes, format);
  } catch (const Error&) {
    return base.space.size() == 0 ? "" : "part of a refused input was kept";
  }
  Base copy;
  copy.load(base.exported(again), again, "export");
  return copy.statements() == base.statements() ? "" : "the export differs";
}

}  // namespace credence::testing
