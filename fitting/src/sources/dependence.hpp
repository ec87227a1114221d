// How far the votes on one item err together. Votes that are taken for independent make answers far too sure.
#pragma once

#include "sources/dawid_skene.hpp"

namespace credence::fitting {

/// The `dependence` under which the fitted model best foretells each vote from the others on its item.
[[nodiscard]] double dependence_of(const DawidSkene& fit);

}  // namespace credence::fitting
