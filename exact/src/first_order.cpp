// Sparse gradients, merged gate by gate.
#include "credence/exact/first_order.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "credence/atomspace/limits.hpp"
#include "credence/exact/tuning.hpp"

namespace credence::exact {

double count_for(Chance mean, double deviation) {
  if (deviation <= 0) return certain;
  return std::clamp(mean.yes / deviation * (mean.no / deviation) - 1, tuning::least_count, limits::count);
}

TruthValue FirstOrder::value_of(Wire wire) {
  const Chance chance = circuit_[wire];
  const double strength = std::clamp(chance.yes < chance.no ? chance.yes : 1 - chance.no, 0.0, 1.0);
  const Gate& gate = circuit_.gates()[wire.gate()];
  if (gate.kind == Gate::Kind::Strength) return {chance.yes, circuit_.program()[gate.strength].value.count};
  if (!gate.varies) return {strength, certain};

  while (gates_.size() <= wire.gate()) gates_.push_back(propagate(static_cast<std::uint32_t>(gates_.size())));
  const Terms& terms = gates_[wire.gate()];
  double squares = double{terms.pooled} * terms.pooled;
  for (const Term& term : std::span(terms_).subspan(terms.first, terms.count))
    squares += double{term.shift} * term.shift;
  const double count = count_for(chance, std::sqrt(squares) * scale_of(wire.gate()));
  return {strength, std::min(count, limits::count)};
}

double FirstOrder::scale_of(std::uint32_t gate) const {
  const Chance chance = circuit_[Wire(gate)];
  const double smaller = std::min(chance.yes, chance.no);
  return smaller > 0 ? smaller : chance.yes + chance.no;
}

FirstOrder::Terms FirstOrder::propagate(std::uint32_t place) {
  const Gate& gate = circuit_.gates()[place];
  const Chance chance = circuit_[Wire(place)];
  const std::size_t first = terms_.size();
  if (!gate.varies) return {};
  if (gate.kind == Gate::Kind::Strength) {
    const double count = circuit_.program()[gate.strength].value.count;
    const double deviation = std::sqrt(chance.yes * chance.no / (count + 1));
    terms_.push_back({gate.strength, static_cast<float>(deviation / scale_of(place))});
    return {first, 1};
  }

  std::array<double, 3> slopes = circuit_.slopes(place);
  std::array<Terms, 3> inputs;
  std::array<double, 3> pooled{};
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    inputs[input] = gates_[gate.inputs[input].gate()];
    slopes[input] *= scale_of(gate.inputs[input].gate()) / scale_of(place);
    pooled[input] = std::abs(slopes[input]) * inputs[input].pooled;
  }
  constexpr ground::StrengthId end{~std::uint32_t{0}};
  const auto next_of = [&](const Terms& terms) {
    return terms.count > 0 ? terms_[terms.first].strength : end;
  };
  for (;;) {
    const auto strength = std::min({next_of(inputs[0]), next_of(inputs[1]), next_of(inputs[2])});
    if (strength == end) break;
    double shift = 0;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      if (next_of(inputs[input]) != strength) continue;
      shift += slopes[input] * terms_[inputs[input].first++].shift;
      --inputs[input].count;
    }
    if (shift != 0) terms_.push_back({strength, static_cast<float>(shift)});
  }
  // The two branches of a decision may rest on the same strengths, so their pools count as moving together.
  const double branches = pooled[1] + pooled[2];
  const double squares = pooled[0] * pooled[0] + branches * branches + pool_the_least(first);
  return {first, static_cast<std::uint32_t>(terms_.size() - first), static_cast<float>(std::sqrt(squares))};
}

/// Removes terms from `first` on until few enough are left, and gives the variance that they stood for.
double FirstOrder::pool_the_least(std::size_t first) {
  double squares = 0;
  while (terms_.size() - first > tuning::tracked_strengths) {
    const auto least = std::ranges::min_element(
        terms_.begin() + static_cast<std::ptrdiff_t>(first), terms_.end(), {},
        [&](const Term& term) { return std::pair(is_shared(term.strength), std::abs(term.shift)); });
    squares += double{least->shift} * least->shift;
    terms_.erase(least);
  }
  return squares;
}

bool FirstOrder::is_shared(ground::StrengthId strength) {
  if (coin_counts_.empty()) {
    const ground::Program& program = circuit_.program();
    coin_counts_.resize(program.strengths.size());
    const auto count = [&](std::size_t place) { coin_counts_[place] = coin_counts_[place] == 0 ? 1 : 2; };
    for (const ground::Derivation& derivation : program.derivations) count(index_of(derivation.strength));
    for (const ground::Choice& choice : program.choices) {
      if (choice.table != ground::Choice::no_table) continue;
      for (std::size_t outcome = 0; outcome < choice.size; ++outcome)
        count(index_of(choice.first_strength) + outcome);
    }
  }
  return coin_counts_[index_of(strength)] > 1;
}

}  // namespace credence::exact
