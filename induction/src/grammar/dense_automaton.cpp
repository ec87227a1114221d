// Forward-backward over dense rows, in loops that the compiler turns into vector code.
#include "grammar/dense_automaton.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace credence::grammar {
namespace {

/// States with less are not followed, which makes a trained automaton many times quicker.
constexpr float least_followed = 1e-3F;
/// No arc dies altogether, so every string has a path.
constexpr float least_count = 1e-3F;

void add_scaled(float* __restrict sum, const float* __restrict row, float factor, std::size_t size) {
  for (std::size_t block = 0; block < size; block += DenseAutomaton::lanes) {
    for (std::size_t lane = 0; lane < DenseAutomaton::lanes; ++lane)
      sum[block + lane] += factor * row[block + lane];
  }
}

float dot_product(const float* left, const float* right, std::size_t size) {
  std::array<float, DenseAutomaton::lanes> sums{};
  for (std::size_t block = 0; block < size; block += DenseAutomaton::lanes) {
    for (std::size_t lane = 0; lane < DenseAutomaton::lanes; ++lane)
      sums[lane] += left[block + lane] * right[block + lane];
  }
  return std::reduce(sums.begin(), sums.end());
}

}  // namespace

DenseAutomaton::DenseAutomaton(std::size_t states, std::size_t terminals, Random& random)
    : states_(states), end_(terminals), counts_((terminals + 1) * states * states) {
  // A few strong arcs from each state break the symmetry quickly.
  for (std::size_t cell = 0; cell < counts_.size(); ++cell) {
    const double uniform = std::ldexp(static_cast<double>(random() >> 11U), -53);
    counts_[cell] = cell >= row(end_, 0) ? 0.2F : static_cast<float>(std::pow(uniform, 4));
  }
  normalise();
  std::ranges::fill(counts_, 0);
}

void DenseAutomaton::observe(const Example& example, Budget& budget) {
  const std::size_t steps = example.symbols.size() + 1;
  const auto symbol_at = [&](std::size_t step) { return step + 1 < steps ? example.symbols[step] : end_; };
  visits_.assign(1, {0, 1});
  first_visit_.assign({0, 1});
  scales_.clear();
  for (std::size_t step = 0; step < steps; ++step) {
    mass_.assign(states_, 0);
    for (const Visit& visit : visits_at(step)) {
      add_scaled(mass_.data(), &weights_[row(symbol_at(step), visit.state)], visit.forward, states_);
    }
    scales_.push_back(1 / std::reduce(mass_.begin(), mass_.end()));
    for (std::uint32_t state = 0; state < states_; ++state) {
      const float share = mass_[state] * scales_.back();
      if (share > least_followed) visits_.push_back({state, share});
    }
    first_visit_.push_back(visits_.size());
  }
  mass_.assign(states_, 1);
  for (std::size_t step = steps; step-- > 0;) {
    earlier_.assign(states_, 0);
    for (const Visit& visit : visits_at(step)) {
      const std::size_t arcs = row(symbol_at(step), visit.state);
      earlier_[visit.state] = dot_product(&weights_[arcs], mass_.data(), states_) * scales_[step];
      add_scaled(&slopes_[arcs], mass_.data(),
                 visit.forward * scales_[step] * static_cast<float>(example.count), states_);
    }
    mass_.swap(earlier_);
  }
  const std::size_t work = visits_.size() * (states_ / 2 + 8) + 2 * steps * states_;
  budget.spend(static_cast<double>(work));
}

void DenseAutomaton::update(std::size_t batches, Budget& budget) {
  const auto scale = static_cast<float>(batches);
  const float rate = batches == 1 ? 1 : 0.5F;
  for (std::size_t cell = 0; cell < counts_.size(); ++cell) {
    counts_[cell] += rate * (scale * (weights_[cell] * slopes_[cell] + least_count) - counts_[cell]);
  }
  normalise();
  budget.spend(static_cast<double>(2 * counts_.size()));
}

void DenseAutomaton::normalise() {
  weights_.assign(counts_.size(), 0);
  slopes_ = weights_;
  for (std::size_t state = 0; state < states_; ++state) {
    mass_.assign(states_, 0);
    for (std::size_t symbol = 0; symbol <= end_; ++symbol)
      add_scaled(mass_.data(), &counts_[row(symbol, state)], 1, states_);
    const float scale = 1 / std::reduce(mass_.begin(), mass_.end());
    for (std::size_t symbol = 0; symbol <= end_; ++symbol) {
      add_scaled(&weights_[row(symbol, state)], &counts_[row(symbol, state)], scale, states_);
    }
  }
}

double DenseAutomaton::pooled_bits(std::size_t first, std::size_t second) const {
  double total = 0;
  double bits = 0;
  for (std::size_t symbol = 0; symbol <= end_; ++symbol) {
    for (std::size_t next = 0; next < states_; ++next) {
      const float count =
          counts_[row(symbol, first) + next] + (first == second ? 0 : counts_[row(symbol, second) + next]);
      if (count < 1) continue;
      total += count;
      bits -= count * std::log2(count);
    }
  }
  return bits + total * std::log2(std::max(total, 1.0));
}

void DenseAutomaton::shrink() {
  std::vector<double> alone(states_);
  std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
  for (std::size_t second = 0; second < states_; ++second) {
    alone[second] = pooled_bits(second, second);
    for (std::size_t first = 0; first < second; ++first)
      pairs.emplace_back(pooled_bits(first, second) - alone[first] - alone[second], first, second);
  }
  std::ranges::sort(pairs);
  std::vector<std::size_t> partner(states_, states_);
  std::size_t fewer = states_;
  for (const auto& [loss, first, second] : pairs) {
    if (fewer == states_ - lanes || partner[first] != states_ || partner[second] != states_) continue;
    partner[first] = second;
    partner[second] = first;
    --fewer;
  }
  std::vector<std::size_t> renamed(states_);
  for (std::size_t state = 0, next = 0; state < states_; ++state)
    renamed[state] = partner[state] < state ? renamed[partner[state]] : next++;

  std::vector<float> pooled((end_ + 1) * fewer * fewer);
  for (std::size_t cell = 0; cell < counts_.size(); ++cell) {
    const std::size_t symbol = cell / states_ / states_;
    pooled[(symbol * fewer + renamed[cell / states_ % states_]) * fewer + renamed[cell % states_]] +=
        counts_[cell];
  }
  counts_ = std::move(pooled);
  states_ = fewer;
  normalise();
}

Grammar DenseAutomaton::to_grammar() const {
  constexpr double least_kept = 0.2;
  Grammar automaton;
  for (std::size_t cell = 0; cell < counts_.size(); ++cell) {
    Production arc{nonterminal(cell / states_ % states_), {}, counts_[cell]};
    if (cell < row(end_, 0))
      arc.body = {static_cast<Symbol>(cell / states_ / states_), nonterminal(cell % states_)};
    if (arc.count > least_kept || arc.body.empty()) automaton.productions.push_back(std::move(arc));
  }
  return automaton;
}

}  // namespace credence::grammar
