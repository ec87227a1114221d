// Where facts hold by degree, fits how strong a fact is if it holds at all: a weighted mean of the votes of
// the clauses that apply.
#pragma once

#include "sample/sample.hpp"

namespace credence::theory {

/// Sets the theory's level, and gives a vote to each clause whose vote pays for itself. Returns their bits.
double fit_votes(const Sample& sample, Theory& theory);

}  // namespace credence::theory
