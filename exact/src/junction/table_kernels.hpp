// The vectorised inner loops of the bucket tree.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace credence::junction {

/// How consecutive numbers of a large table meet those of a table over fewer variables. The large one has a
/// run for each offset. In the small one the run starts at that offset, and either goes on or stays there.
struct Runs {
  std::span<const std::int64_t> offsets;
  std::size_t length = 1;
  bool advances = true;
};

/// `count` rows that lie `stride` apart, of which `length` columns are worked on.
struct Rows {
  double* first;
  std::size_t count;
  std::size_t stride;
  std::size_t length;
};

void add_spread(double* large, const double* small, const Runs& runs);
void add_summed(double* small, const double* large, const Runs& runs);
/// Turns each column of logarithms into probabilities, and gives the logarithm of the sum that it had.
void normalise_columns(const Rows& rows, double* log_sums);
void maximise_columns(const Rows& rows, double* greatest);
void scale_columns(const Rows& rows, const double* scales);

}  // namespace credence::junction
