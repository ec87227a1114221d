// The loops over rows and matrices in which the training of a dense automaton spends its time. The
// matrices are tiny, and Eigen would use only the baseline instruction set, so the product is written with
// Highway.
#pragma once

#include <array>
#include <cstddef>
#include <numeric>

namespace credence::grammar {

/// The rows of a product and of its right factor are a multiple of this long, and so fill vector registers.
inline constexpr std::size_t row_lanes = 8;

/// `left` has `rows` by `depth` cells, and may be transposed; `right` has `depth` by `width`.
struct MatrixProduct {
  const float* left;
  std::size_t row_step;
  std::size_t depth_step;
  const float* right;
  std::size_t rows;
  std::size_t depth;
  std::size_t width;
};

/// Writes `rows` by `width` cells.
void multiply(const MatrixProduct& product, float* result);

[[nodiscard]] inline float sum_of_row(const float* row, std::size_t width) {
  std::array<float, row_lanes> sums{};
  for (std::size_t block = 0; block < width; block += row_lanes) {
    for (std::size_t lane = 0; lane < row_lanes; ++lane) sums[lane] += row[block + lane];
  }
  return std::reduce(sums.begin(), sums.end());
}

inline void scale_row(const float* __restrict row, float factor, std::size_t width,
                      float* __restrict scaled) {
  for (std::size_t block = 0; block < width; block += row_lanes) {
    for (std::size_t lane = 0; lane < row_lanes; ++lane) scaled[block + lane] = factor * row[block + lane];
  }
}

}  // namespace credence::grammar
