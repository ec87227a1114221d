// What cannot hold together, and what the rest of the base contradicts.
#pragma once

#include "credence/atomspace/atom_space.hpp"
#include "credence/chainer/explanation.hpp"

namespace credence {

/// `graph` is valued; only the atoms in it are checked.
/// `others` come from outside the graph. An atom keeps its greatest surprise.
[[nodiscard]] Audit audit(const AtomSpace& space, const DerivationGraph& graph, Audit others);

}  // namespace credence
