// Writes a theory's forecast as the inputs of one derivation; see learned.inc.
#pragma once

#include "credence/rules/theory/predictor.hpp"
#include "definitions/expression.hpp"
#include "search/findings.hpp"

namespace credence {

/// One over the count of what a forecast rests on: the theory, and the least known fact of its main ground.
[[nodiscard]] double doubt_of(const AtomSpace& space, const theory::Facts& facts,
                              const theory::Theory& theory, const theory::Forecast& forecast);

/// While the facts of the grounds have their stated strengths, the inputs give the forecast's own value. As
/// those strengths move, in a sampler's draws or by other rules, each ground's effect moves in proportion.
void write_inputs(Findings& findings, const theory::Forecast& forecast, double doubt, Expression& inputs);

}  // namespace credence
