// The Dirichlet-multinomial likelihood, maximised over the logarithm of the concentration by Brent's method.
#include "sources/shrinkage.hpp"

#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <numeric>

#include "credence/atomspace/log_gamma.hpp"
#include "tuning.hpp"

namespace credence::fitting {

double CountRows::total(std::size_t row) const {
  return std::reduce(counts.data() + row * width, counts.data() + (row + 1) * width);
}

double CountRows::best_concentration(double greatest) const {
  if (greatest <= tuning::first_count) return tuning::first_count;
  const auto cost = [&](double logarithm) {
    const double concentration = std::exp(logarithm);
    double sum = 0;
    for (std::size_t row = 0; row * width < counts.size(); ++row)
      sum += log_gamma(concentration + total(row)) - log_gamma(concentration);
    for (std::size_t cell = 0; cell < counts.size(); ++cell) {
      if (counts[cell] > 0)
        sum -= log_gamma(concentration * means[cell] + counts[cell]) - log_gamma(concentration * means[cell]);
    }
    return sum;
  };
  constexpr int bits = 8;
  return std::exp(
      boost::math::tools::brent_find_minima(cost, std::log(tuning::first_count), std::log(greatest), bits)
          .first);
}

std::vector<double> CountRows::shrunk(double concentration) const {
  std::vector<double> posterior(counts.size());
  for (std::size_t row = 0; row * width < counts.size(); ++row) {
    const double whole = total(row) + concentration;
    for (std::size_t cell = row * width; cell < (row + 1) * width; ++cell)
      posterior[cell] = (counts[cell] + concentration * means[cell]) / whole;
  }
  return posterior;
}

}  // namespace credence::fitting
