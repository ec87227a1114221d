// The steps of a sweep that read the links. They run on the widest vectors that the machine has, and give the
// same result however the work is split.
#pragma once

#include <span>

#include "classes/state.hpp"

namespace credence::classes {

struct Pass {
  std::uint64_t key = 0;     ///< of the seed and the sweep
  bool adapts = false;       ///< whether steps may change their size, as during burn-in
  bool holds_out = false;    ///< whether each chain leaves its own share of the links out
  bool moves_rates = false;  ///< whether uncertain base rates move too
};

/// Draws each class anew given all others. No two of them share a link.
void move_classes(State& state, const Pass& pass, std::span<const ClassId> classes);

/// Fills `fits` for the links from `first` on, as they would be under `scatter`.
void fit_links(const State& state, const Scatter& scatter, std::size_t first, std::span<LinkFit> fits);

}  // namespace credence::classes
