// The three ways in which grammars are proposed. What they return is fitted and weighed elsewhere.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "grammar/fit.hpp"

namespace credence::grammar {

/// Its output is fixed by the standard, unlike that of the distributions.
using Random = std::mt19937_64;

/// Small deterministic automata, by climbing from random transition tables. It finds what has no gradient
/// towards it, such as parity. Best first.
[[nodiscard]] std::vector<Grammar> climb_tables(const Sample& sample, Random& random, Budget& budget);

/// One automaton of any kind, by online expectation maximisation.
[[nodiscard]] Grammar train_dense_automaton(const Sample& sample, Random& random, Budget& budget);

/// Context-free grammars, by a beam search that generalises from the shortest strings. Best first.
[[nodiscard]] std::vector<Grammar> generalise_strings(const Sample& sample, Budget& budget);

}  // namespace credence::grammar
