#include "theory/forecast_inputs.hpp"

#include <algorithm>
#include <cmath>

namespace credence {
namespace {

/// A path that is weaker than this is taken as it was stated.
constexpr double faintest_path = 1e-4;

/// The facts of a ground whose strengths can vary.
struct Variation {
  const theory::Ground* ground;
  std::vector<Input> facts;
  double stated = 1;  ///< their product
};

Input number(double value) { return Input::constant(static_cast<float>(std::max(value, 0.0))); }

void append_product(Expression& inputs, double factor, const Variation& variation) {
  inputs.insert(inputs.end(), {Input::of(Operator::Product, 1 + variation.facts.size()), number(factor)});
  inputs.insert(inputs.end(), variation.facts.begin(), variation.facts.end());
}

/// The weight of one side, for or against the fact. Each factor is 1 at the stated strengths.
void append_side(Expression& inputs, double sign, const theory::Forecast& forecast,
                 std::span<const Variation> variations) {
  const auto is_on_side = [&](const Variation& variation) { return sign * variation.ground->log_odds > 0; };
  if (const auto factors = std::ranges::count_if(variations, is_on_side); factors > 0)
    inputs.push_back(Input::of(Operator::Product, 1 + factors));
  inputs.push_back(number(theory::logistic(sign * forecast.log_odds)));
  for (const Variation& variation : variations) {
    if (!is_on_side(variation)) continue;
    const double without = std::exp(-std::abs(variation.ground->log_odds));
    inputs.insert(inputs.end(), {Input::of(Operator::Sum, 2), number(without)});
    append_product(inputs, (1 - without) / variation.stated, variation);
  }
}

void append_degree(Expression& inputs, const theory::Forecast& forecast,
                   std::span<const Variation> variations) {
  double rest = forecast.degree;
  std::size_t terms = 1;
  for (const Variation& variation : variations) {
    rest -= variation.ground->slope * variation.stated;
    terms += variation.ground->slope > 0 ? 1 : 0;
  }
  if (terms > 1) inputs.push_back(Input::of(Operator::Sum, terms));
  inputs.push_back(number(rest));
  for (const Variation& variation : variations) {
    if (variation.ground->slope > 0) append_product(inputs, variation.ground->slope, variation);
  }
}

}  // namespace

double doubt_of(const AtomSpace& space, const theory::Facts& facts, const theory::Theory& theory,
                const theory::Forecast& forecast) {
  double least = facts.common_count().value_or(certain);
  const auto main = std::ranges::max_element(forecast.grounds, {}, &theory::Ground::log_odds);
  if (!facts.common_count() && main != forecast.grounds.end()) {
    for (const theory::Edge& fact : main->facts) least = std::min(least, space.evidence(fact.atom).count);
  }
  return 1 / theory.count + 1 / least;
}

void write_inputs(Findings& findings, const theory::Forecast& forecast, double doubt, Expression& inputs) {
  std::vector<Variation> variations;
  for (const theory::Ground& ground : forecast.grounds) {
    Variation variation{&ground};
    for (const theory::Edge& fact : ground.facts) {
      if (fact.strength == 1) continue;
      variation.facts.push_back(Input::of(findings.node_for(fact.atom)));
      variation.stated *= fact.strength;
    }
    if (!variation.facts.empty() && variation.stated > faintest_path)
      variations.push_back(std::move(variation));
  }

  inputs.assign({number(doubt), Input::of(Operator::Ratio, 2)});
  append_side(inputs, 1, forecast, variations);
  inputs.push_back(Input::of(Operator::Sum, 2));
  append_side(inputs, 1, forecast, variations);
  append_side(inputs, -1, forecast, variations);
  append_degree(inputs, forecast, variations);
  for (const theory::Ground& ground : forecast.grounds) {
    if (findings.program().space().has_evidence(ground.clause->atom))
      inputs.push_back(Input::of(findings.node_for(ground.clause->atom)));
    for (const theory::Edge& fact : ground.facts) inputs.push_back(Input::of(findings.node_for(fact.atom)));
  }
}

}  // namespace credence
