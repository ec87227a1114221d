// How much a run may find, by default, so that it stops with its results and not for want of memory.
#pragma once

#include <cstddef>

namespace credence {

struct Capacity {
  std::size_t conclusions;
  std::size_t derivations;
};

/// For a base of so many atoms. It rests on the limits of the machine, the container and the process, and
/// not on what is free just now, so that a run can be repeated.
[[nodiscard]] Capacity capacity_beside(std::size_t stated_atoms);

}  // namespace credence
