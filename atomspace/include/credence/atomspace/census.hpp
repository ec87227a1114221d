// The counts of what the sources have said.
#pragma once

#include <cstddef>
#include <map>
#include <string>

namespace credence {

class AtomSpace;

/// Of Stated atoms only, so neither questions nor conclusions nor retracted atoms count.
struct Census {
  std::size_t nodes = 0;
  std::size_t links = 0;
  std::size_t asserted = 0;  ///< atoms with evidence
  std::map<std::string, std::size_t> atoms_by_type;
  std::map<std::string, std::size_t> statements_by_source;
};

[[nodiscard]] Census take_census(const AtomSpace& space);

}  // namespace credence
