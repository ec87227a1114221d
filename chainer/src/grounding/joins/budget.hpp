// How much a run may find, by default, so that it stops with its results and not for want of memory.
#pragma once

#include <cstddef>
#include <optional>

#include "credence/atomspace/atom_space.hpp"
#include "credence/atomspace/run_control.hpp"

namespace credence {

struct Capacity {
  std::size_t conclusions;
  std::size_t bytes;  ///< for all that a run adds to the base
};

/// For a base of so many atoms. It rests on the limits of the machine, the container and the process, and
/// not on what is free just now, so that a run can be repeated.
[[nodiscard]] Capacity capacity_beside(std::size_t stated_atoms);

struct Budget {
  std::optional<std::size_t> conclusions;
  std::size_t bytes = 0;  ///< in all tables, derivations and lists that rules build
  /// How many atoms rules may build, if they `may_run_away`. It also bounds an aggregate's partial results.
  std::size_t atoms = 0;
  bool may_run_away = true;
  std::optional<std::uint32_t> depth;
  unsigned tallest = 0;  ///< the height of the tallest stated atom
};

/// Whether a conclusion is so much larger than the stated atoms that its rule must be building terms without
/// end.
[[nodiscard]] bool is_overgrown(const AtomSpace& space, AtomId atom, unsigned tallest);

[[nodiscard]] StopReason gravest(StopReason first, StopReason second);
/// Limits of depth only prune a search.
[[nodiscard]] inline bool ends_the_search(StopReason reason) {
  return reason != StopReason::DepthLimit && reason != StopReason::TermDepth;
}

}  // namespace credence
