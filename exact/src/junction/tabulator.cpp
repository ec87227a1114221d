// Evaluates factors in double precision, so that a tiny chance keeps all its digits.
#include "credence/exact/junction/tabulator.hpp"

#include <cmath>

#include "credence/exact/tuning.hpp"

namespace credence::junction {

StrengthValues::StrengthValues(const ground::Program& program, std::size_t lane_count) : lanes(lane_count) {
  values.reserve(program.strengths.size() * lanes);
  for (const ground::Strength& strength : program.strengths)
    values.insert(values.end(), lanes, strength.value.strength);
}

StrengthValues StrengthValues::only(std::size_t lane) const {
  StrengthValues one = *this;
  one.lanes = 1;
  one.values.resize(values.size() / lanes);
  for (std::size_t strength = 0; strength < one.values.size(); ++strength)
    one.values[strength] = at(strength, lane);
  return one;
}

void Tabulator::tabulate_prior(const Factor& prior, std::span<double> logs) const {
  const std::size_t lanes = strengths_.lanes;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    double sum = 0;
    for (std::size_t value = 0; value < prior.count; ++value) sum += strengths_.at(prior.first + value, lane);
    for (std::size_t value = 0; value < logs.size() / lanes; ++value) {
      const double chance = value < prior.count
                                ? strengths_.at(prior.first + value, lane) / std::max(sum, 1.0)
                                : rest_after(sum);
      logs[value * lanes + lane] = std::log(chance);
    }
  }
}

double bounded_logit(double strength) {
  constexpr double least = exact::tuning::least_rate;
  return std::log(std::max(strength, least) / std::max(1 - strength, least));
}

void Tabulator::add_fixed(std::span<double> sums) {
  std::vector<double> logs;
  for (const Factor& factor : graph_.fixed_factors) {
    const std::size_t entry = factor.kind == Factor::Kind::Prior ? factor.outcome.value : 0;
    logs.resize((entry + 1) * sums.size());
    tabulate(factor, {}, logs);
    std::ranges::transform(sums, std::span(logs).last(sums.size()), sums.begin(), std::plus());
  }
}

void Tabulator::tabulate(const Factor& source, std::span<const std::uint32_t> variables,
                         std::span<double> logs) {
  if (source.kind == Factor::Kind::Prior) return tabulate_prior(source, logs);
  if (source.has_terms()) weigh_terms(source);
  const auto set = [&](std::uint32_t variable, std::uint32_t value) { values_[variable] = value; };
  for_each_assignment(variables, graph_.sizes, set, [&] {
    const auto entry = logs.first(strengths_.lanes);
    logs = logs.subspan(strengths_.lanes);
    if (source.has_terms()) return evaluate_gate(source, entry);
    std::size_t place = 0;
    for (const std::uint32_t variable : graph_.scope_of(source))
      place = place * graph_.sizes[variable] + values_[variable];
    std::ranges::fill(entry, graph_.entries[source.first + place]);
  });
}

/// What each term adds where it holds: to the logarithm of an Any's chance to fail, or to a Logistic's
/// log-odds.
void Tabulator::weigh_terms(const Factor& gate) {
  weights_.clear();
  for (const Term& term : graph_.terms_of(gate)) {
    const bool is_first = weights_.empty();
    for (std::size_t lane = 0; lane < strengths_.lanes; ++lane) {
      const double strength = strengths_.at(index_of(term.strength), lane);
      if (gate.kind == Factor::Kind::Any) {
        weights_.push_back(strength == 1 ? -HUGE_VAL : std::log1p(-strength));
      } else {
        weights_.push_back(bounded_logit(strength) - (is_first ? 0 : weights_[lane]));
      }
    }
  }
}

void Tabulator::evaluate_gate(const Factor& gate, std::span<double> entry) const {
  std::ranges::fill(entry, 0.0);
  const double* weights = weights_.data();
  for (const Term& term : graph_.terms_of(gate)) {
    if (std::ranges::all_of(graph_.tests_of(term), [&](Test test) { return holds(test); })) {
      std::transform(entry.begin(), entry.end(), weights, entry.begin(), std::plus());
    }
    weights += entry.size();
  }
  const bool outcome = holds(gate.outcome);
  for (double& sum : entry) {
    if (gate.kind == Factor::Kind::Logistic) {
      const double odds = outcome ? sum : -sum;
      sum = std::min(odds, 0.0) - std::log1p(std::exp(-std::abs(odds)));
    } else if (outcome) {
      // Certain gates are most, and need no call.
      sum = sum == 0 ? -HUGE_VAL : sum == -HUGE_VAL ? 0 : std::log(-std::expm1(sum));
    }
  }
}

}  // namespace credence::junction
