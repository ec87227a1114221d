// Writes a theory's forecast as the inputs of one derivation; see learned.inc.
#pragma once

#include "credence/theory/predictor.hpp"
#include "definitions/expression.hpp"
#include "state/search_state.hpp"

namespace credence {

/// While the facts of the grounds have their stated strengths, the inputs give the forecast's own value. As
/// those strengths move, in a sampler's draws or by other rules, each ground's effect moves in proportion.
void write_inputs(SearchState& state, const theory::Forecast& forecast, double doubt, Expression& inputs);

}  // namespace credence
