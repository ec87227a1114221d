// Both by Cholesky's factorisation.
#include "matrices.hpp"

#include <Eigen/Cholesky>

namespace credence::fitting {

std::optional<Matrix> root_of(const Matrix& symmetric) {
  const Eigen::LLT<Matrix> factors(symmetric);
  return factors.info() == Eigen::Success ? std::optional<Matrix>(factors.matrixL()) : std::nullopt;
}

Matrix inverse_of(const Matrix& symmetric) {
  return symmetric.llt().solve(Matrix::Identity(symmetric.rows(), symmetric.cols()));
}

}  // namespace credence::fitting
