// The derivatives of the logarithms that the tabulator gives.
#include "credence/exact/junction/score.hpp"

#include <cmath>

namespace credence::junction {

Score::Score(const FactorGraph& graph, const StrengthValues& strengths)
    : graph_(graph), strengths_(strengths), slopes_(strengths.values.size()) {
  for (const Factor& factor : graph.fixed_factors) {
    for (std::size_t lane = 0; lane < strengths.lanes && bears_on(factor); ++lane)
      add(factor, lane, 1, [](std::uint32_t /*variable*/) { return 0U; });
  }
}

bool Score::bears_on(const Factor& factor) const {
  if (!factor.has_terms()) return factor.kind == Factor::Kind::Prior;
  return std::ranges::any_of(graph_.terms_of(factor),
                             [](const Term& term) { return term.strength != ground::StrengthId::sure; });
}

void Score::add_prior(const Factor& prior, std::size_t lane, double weight, std::uint32_t value) {
  const auto place_of = [&](std::size_t outcome) {
    return (prior.first + outcome) * strengths_.lanes + lane;
  };
  if (value < prior.count) {
    slopes_[place_of(value)] += weight / strengths_.values[place_of(value)];
    return;
  }
  double rest = 1;
  for (std::size_t outcome = 0; outcome < prior.count; ++outcome)
    rest -= strengths_.values[place_of(outcome)];
  for (std::size_t outcome = 0; outcome < prior.count; ++outcome) slopes_[place_of(outcome)] -= weight / rest;
}

void Score::add_any(double weight, bool holds) {
  // Neither is found by subtraction, so that a tiny chance keeps its digits.
  double yes = 0;
  double no = 1;
  for (const std::size_t place : holding_) {
    yes += no * strengths_.values[place];
    no *= 1 - strengths_.values[place];
  }
  if (no == 0) return;
  const double by_log_of_no = holds ? -weight * no / yes : weight;
  for (const std::size_t place : holding_) slopes_[place] -= by_log_of_no / (1 - strengths_.values[place]);
}

void Score::add_logistic(double weight, bool holds) {
  // Each term after the first adds its own logit, and takes that of the base rate away.
  const auto times_of = [&](const std::size_t& place) {
    return &place == holding_.data() ? 2 - static_cast<double>(holding_.size()) : 1;
  };
  double log_odds = 0;
  for (const std::size_t& place : holding_)
    log_odds += times_of(place) * bounded_logit(strengths_.values[place]);
  const double residual = weight * (holds ? 1 / (1 + std::exp(log_odds)) : -1 / (1 + std::exp(-log_odds)));
  for (const std::size_t& place : holding_) {
    const double spread = strengths_.values[place] * (1 - strengths_.values[place]);
    if (spread > 0) slopes_[place] += residual * times_of(place) / spread;
  }
}

}  // namespace credence::junction
