// The two ways to the mode of an objective, and to the Gaussian that stands for the posterior around it.
#pragma once

#include <optional>

#include "strengths/objective.hpp"

namespace credence::fitting {

struct Mode {
  Vector place;
  Matrix precision;
  /// The part of the precision that comes from the data, as it would be with ample data of the same kind.
  Matrix ample_information;
  Vector errors;  ///< of sampling, by coordinate
  bool has_converged = false;
};

/// L-BFGS from several starts, and Laplace's approximation at the best mode.
[[nodiscard]] Mode climb_exactly(Objective& objective, std::optional<std::uint64_t> iterations);

/// For slopes that are noisy: Gaussian variational inference, by stochastic natural gradients.
[[nodiscard]] Mode climb_by_sampling(Objective& objective, std::optional<std::uint64_t> iterations,
                                     std::uint64_t seed);

}  // namespace credence::fitting
