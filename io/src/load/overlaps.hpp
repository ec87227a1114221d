// Warns where two inputs speak for one source about one atom, and their count may be wrong. A space keeps
// statements, but neither the rows that they were pooled from nor what was retracted, so it cannot tell.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/io/reader.hpp"

namespace credence {

/// Adds at most one warning for the sorted sources of a load. `observed` are all the sources whose rows had
/// cells in ignored columns.
void warn_of_overlap(const AtomSpace& space, std::span<const SourceId> added,
                     const std::set<SourceId>& observed, std::vector<Warning>& warnings);

}  // namespace credence
