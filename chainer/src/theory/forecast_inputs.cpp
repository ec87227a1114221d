#include "theory/forecast_inputs.hpp"

#include <algorithm>
#include <cmath>

namespace credence {
namespace {

/// A path that is weaker than this is taken as it was stated.
constexpr double faintest_path = 1e-4;

Input number(double value) { return Input::constant(static_cast<float>(std::max(value, 0.0))); }

bool varies(const theory::Edge& fact) { return fact.strength != 1; }

/// The product of the ground's strengths, or 1 where it is to be taken as it was stated.
double stated_path(const theory::Ground& ground) {
  double path = 1;
  for (const theory::Edge& fact : ground.facts) path *= fact.strength;
  return path > faintest_path ? path : 1;
}

}  // namespace

void write_inputs(SearchState& state, const theory::Forecast& forecast, double doubt, Expression& inputs) {
  constexpr std::size_t degree_place = 3;
  inputs.assign({number(doubt), number(theory::logistic(forecast.log_odds)),
                 number(theory::logistic(-forecast.log_odds)), number(0)});
  double steady_degree = forecast.degree;
  for (const theory::Ground& ground : forecast.grounds) {
    const double path = stated_path(ground);
    if (path == 1) continue;
    // The factor on its side's weight is 1 at the stated strengths, and takes their stake away at 0.
    const double without = std::exp(-std::abs(ground.stake));
    inputs.insert(inputs.end(), {Input::of(ground.log_odds > 0 ? Operator::Product : Operator::Ratio,
                                           std::ranges::count_if(ground.facts, varies)),
                                 number(without), number((1 - without) / path), number(ground.slope)});
    for (const theory::Edge& fact : ground.facts) {
      if (varies(fact)) inputs.push_back(Input::of(state.node_for(fact.atom)));
    }
    steady_degree -= ground.slope * path;
  }
  inputs[degree_place] = number(steady_degree);

  for (const theory::Ground& ground : forecast.grounds) {
    if (state.program().space().has_evidence(ground.clause->atom)) {
      inputs.push_back(Input::of(state.node_for(ground.clause->atom)));
      if (state.settings().cites_grounds)
        inputs.insert(inputs.end(), {number(ground.log_odds), number(-ground.log_odds)});
    }
    const bool is_listed = stated_path(ground) != 1;
    for (const theory::Edge& fact : ground.facts) {
      if (!is_listed || !varies(fact)) inputs.push_back(Input::of(state.node_for(fact.atom)));
    }
  }
}

}  // namespace credence
