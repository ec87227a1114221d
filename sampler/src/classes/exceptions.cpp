// Deduction multiplies phi coefficients, so here it multiplies what the factors leave of them. The product is
// next to nothing unless both links are exceptions. The strongest middle class in each direction speaks.
#include "classes/exceptions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "classes/chains.hpp"
#include "classes/predictions.hpp"

namespace credence::classes {

Exceptions::Exceptions(const ClassSet& set, const Posterior& posterior)
    : set_(set), residuals_(set.links().size()) {
  parallel_each(residuals_.size(), tuning::links_per_task / 16, [&](std::size_t place) {
    const Pair pair{set.links()[place].pair.first, set.links()[place].pair.second};
    const auto mean_given = [&](std::span<const Survey> surveys) {
      const auto sums = predict_link(posterior, pair, surveys).means.lanes;
      return std::accumulate(sums.begin(), sums.end(), 0.0) /
             static_cast<double>(posterior.kept * chain_count);
    };
    const double moved = mean_given(surveys_between(set, pair)) - mean_given({});
    const double scale = deviation_of(pair.first) * deviation_of(pair.second);
    const double residual = scale > 0 ? moved * set.classes()[pair.first].rate.strength / scale : 0;
    residuals_[place] = static_cast<float>(std::clamp(residual, -1.0, 1.0));
  });
}

double Exceptions::deviation_of(ClassId id) const {
  const double rate = set_.classes()[id].rate.strength;
  return std::sqrt(rate * (1 - rate));
}

float Exceptions::shift(ClassId first, ClassId second) const {
  float up = 0;
  float down = 0;
  const auto residual_of = [&](const ToldLink& link) { return residuals_[&link - set_.links().data()]; };
  set_.for_each_middle(first, second, [&](ClassId /*middle*/, const ToldLink& in, const ToldLink& out) {
    up = std::max(up, residual_of(in) * residual_of(out));
    down = std::min(down, residual_of(in) * residual_of(out));
  });
  return static_cast<float>((up + down) * deviation_of(first) * deviation_of(second));
}

}  // namespace credence::classes
