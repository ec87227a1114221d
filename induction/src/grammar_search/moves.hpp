// The steps by which the search for context-free grammars goes from one grammar to its neighbours.
#pragma once

#include <vector>

#include "grammar/productions.hpp"

namespace credence::grammar {

/// Grammars that derive all that `grammar` does, and `string` too.
void add_extensions(const Grammar& grammar, const Symbols& string, std::vector<Grammar>& neighbours);

/// Grammars that say about the same in another way, or generalise it.
void add_rewritings(const Grammar& grammar, std::vector<Grammar>& neighbours);

}  // namespace credence::grammar
