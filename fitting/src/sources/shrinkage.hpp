// Empirical Bayes for counts: how far to draw each row of them towards what was expected of it.
#pragma once

#include <cstddef>
#include <vector>

namespace credence::fitting {

/// Rows of counts, each with the mean of its Dirichlet prior.
struct CountRows {
  std::size_t width = 0;
  std::vector<double> counts;
  std::vector<double> means;

  /// The count of those priors, up to `greatest`, under which the rows are most probable.
  [[nodiscard]] double best_concentration(double greatest) const;
  /// The posterior means, laid out as the counts.
  [[nodiscard]] std::vector<double> shrunk(double concentration) const;
  [[nodiscard]] double total(std::size_t row) const;
};

}  // namespace credence::fitting
