// From the pieces of a likelihood to a truth value for each strength.
#pragma once

#include <span>
#include <vector>

#include "credence/fitting/learners.hpp"
#include "strengths/pieces.hpp"

namespace credence::fitting {

/// By parameter. Those that share no piece are fitted apart. Throws `ground::Stopped`.
[[nodiscard]] std::vector<Outcomes> fit_parameters(std::span<const Parameter> parameters,
                                                   std::vector<Piece> pieces, const FitSettings& settings,
                                                   const RunControl& control);

}  // namespace credence::fitting
