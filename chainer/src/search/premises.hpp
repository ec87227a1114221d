// What users' rules conclude, as PLN reads it.
#pragma once

#include <unordered_map>

#include "credence/atomspace/ids.hpp"
#include "credence/atomspace/truth_value.hpp"

namespace credence {

/// Each value stands in for the atom's own evidence, which it includes.
using Premises = std::unordered_map<AtomId, TruthValue>;

}  // namespace credence
