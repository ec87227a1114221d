// The dense linear algebra of both learners. Eigen's factorisation is slow to compile, so it is done in one
// place.
#pragma once

#include <Eigen/Core>
#include <optional>

namespace credence::fitting {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

/// Cholesky's lower triangle. Nothing unless the matrix is positive definite.
[[nodiscard]] std::optional<Matrix> root_of(const Matrix& symmetric);
/// Of a matrix that is positive definite.
[[nodiscard]] Matrix inverse_of(const Matrix& symmetric);

}  // namespace credence::fitting
