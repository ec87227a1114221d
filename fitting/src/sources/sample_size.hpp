// How many observations of a source's reliability its votes are worth, when the truth is only inferred.
#pragma once

#include <vector>

#include "sources/dawid_skene.hpp"

namespace credence::fitting {

/// By voter, without its prior.
[[nodiscard]] std::vector<double> equivalent_sample_sizes(const DawidSkene& fit);

}  // namespace credence::fitting
