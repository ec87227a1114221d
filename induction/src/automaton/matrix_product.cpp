// Multiplies small matrices a tile of registers at a time. Highway compiles this file once for each
// instruction set.
#include "automaton/matrix_product.hpp"

// Only AVX2, NEON and a portable fallback. SVE's vectors cannot be elements of an array.
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "automaton/matrix_product.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace credence::grammar::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, row_lanes>;
constexpr std::size_t lanes = hn::MaxLanes(Floats{});

template <std::size_t Rows, std::size_t Vectors>
HWY_INLINE void multiply_tile(const MatrixProduct& product, std::size_t row, std::size_t column,
                              float* result) {
  const Floats floats;
  hn::Vec<Floats> sums[Rows * Vectors];  // NOLINT(*-avoid-c-arrays): a std::array would lose the alignment
  for (auto& sum : sums) sum = hn::Zero(floats);
  const float* left = product.left + row * product.row_step;
  const float* right = product.right + column;
  for (std::size_t term = 0; term < product.depth; ++term) {
    for (std::size_t cell = 0; cell < Rows * Vectors; ++cell) {
      sums[cell] = hn::MulAdd(hn::Set(floats, left[cell / Vectors * product.row_step]),
                              hn::LoadU(floats, right + cell % Vectors * lanes), sums[cell]);
    }
    left += product.depth_step;
    right += product.width;
  }
  for (std::size_t cell = 0; cell < Rows * Vectors; ++cell) {
    hn::StoreU(sums[cell], floats,
               result + (row + cell / Vectors) * product.width + column + cell % Vectors * lanes);
  }
}

/// As many tiles of this width as fit, and then narrower ones.
template <std::size_t Rows, std::size_t Vectors>
HWY_INLINE void multiply_band(const MatrixProduct& product, std::size_t row, std::size_t column,
                              float* result) {
  for (; column + Vectors * lanes <= product.width; column += Vectors * lanes)
    multiply_tile<Rows, Vectors>(product, row, column, result);
  if constexpr (Vectors > 1) multiply_band<Rows, Vectors / 2>(product, row, column, result);
}

void multiply_tiles(const MatrixProduct& product, float* result) {
  std::size_t row = 0;
  for (; row + 4 <= product.rows; row += 4) multiply_band<4, 2>(product, row, 0, result);
  for (; row + 2 <= product.rows; row += 2) multiply_band<2, 4>(product, row, 0, result);
  if (row < product.rows) multiply_band<1, 8>(product, row, 0, result);
}

}  // namespace credence::grammar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace credence::grammar {

HWY_EXPORT(multiply_tiles);

void multiply(const MatrixProduct& product, float* result) {
  HWY_DYNAMIC_DISPATCH(multiply_tiles)(product, result);
}

}  // namespace credence::grammar
#endif
