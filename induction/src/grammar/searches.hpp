// The three ways in which grammars are proposed. What they return is fitted and weighed elsewhere.
#pragma once

#include <cstdint>
#include <random>
#include <utility>
#include <vector>

#include "grammar/fit.hpp"

namespace credence::grammar {

/// Its output is fixed by the standard, unlike that of the distributions.
using Random = std::mt19937_64;

/// Small deterministic automata, by climbing from random transition tables. It finds what has no gradient
/// towards it, such as parity. Best first.
[[nodiscard]] std::vector<Grammar> climb_tables(const Sample& sample, Random& random, Budget& budget);

/// One automaton of any kind, by gradient descent. Each of its threads gets a copy of the budget.
[[nodiscard]] std::pair<Grammar, Neighbours> train_dense_automata(const Sample& sample, Random& random,
                                                                  const Budget& budget);

/// Context-free grammars, by a beam search that generalises from the shortest strings. Best first.
[[nodiscard]] std::vector<Grammar> generalise_strings(const Sample& sample, Budget& budget);

}  // namespace credence::grammar
