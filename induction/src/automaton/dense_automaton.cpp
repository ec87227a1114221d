// The ways in which a dense automaton is made: by chance, by merging states and by splitting them.
#include "automaton/dense_automaton.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tuning.hpp"

namespace credence::grammar {
namespace {

float random_share(Random& random) { return std::ldexp(static_cast<float>(random() >> 40U), -24); }

}  // namespace

DenseAutomaton::DenseAutomaton(std::size_t states, const Sample& sample, Random& random)
    : DenseAutomaton(states, sample.terminals + 1) {
  std::ranges::fill(visits, static_cast<float>(sample.volume()) / static_cast<float>(states));
  each_arc([&](std::size_t symbol, std::size_t state, std::size_t next) {
    weights[row(symbol, state) + next] = random_share(random) / static_cast<float>(targets(symbol));
  });
  normalise();
}

void DenseAutomaton::normalise() {
  std::vector<float> sums;
  for (std::size_t state = 0; state < states(); ++state) {
    sums.assign(width(), 0);
    for (std::size_t symbol = 0; symbol < symbols_; ++symbol)
      std::transform(sums.begin(), sums.end(), &weights[row(symbol, state)], sums.begin(), std::plus());
    const float scale = 1 / sum_of_row(sums.data(), width());
    const float least = tuning::least_count / (visits[state] + tuning::prior_visits);
    for (std::size_t symbol = 0; symbol < symbols_; ++symbol) {
      for (float& weight : std::span(weights).subspan(row(symbol, state), targets(symbol)))
        weight = std::max(weight * scale, least);
    }
  }
}

DenseAutomaton DenseAutomaton::merged(std::span<const Pair> pairs) const {
  std::vector<std::size_t> renamed(states());
  std::iota(renamed.begin(), renamed.end(), 0);
  for (const auto& [first, second] : pairs) renamed[std::max(first, second)] = std::min(first, second);
  DenseAutomaton fewer(states() - pairs.size(), symbols_);
  for (std::size_t state = 0, next = 0; state < states(); ++state) {
    renamed[state] = renamed[state] < state ? renamed[renamed[state]] : next++;
    fewer.visits[renamed[state]] += visits[state];
  }
  each_arc([&](std::size_t symbol, std::size_t state, std::size_t next) {
    fewer.weights[fewer.row(symbol, renamed[state]) + renamed[next]] +=
        visits[state] * weights[row(symbol, state) + next];
  });
  fewer.normalise();
  return fewer;
}

DenseAutomaton DenseAutomaton::split(std::span<const std::size_t> chosen, Random& random) const {
  std::vector<std::size_t> origins(states());
  std::iota(origins.begin(), origins.end(), 0);
  origins.insert(origins.end(), chosen.begin(), chosen.end());
  std::vector<float> shares(states(), 1);
  for (const std::size_t state : chosen) shares[state] = 0.5;

  DenseAutomaton more(origins.size(), symbols_);
  for (std::size_t state = 0; state < more.states(); ++state)
    more.visits[state] = visits[origins[state]] * shares[origins[state]];
  // The arcs that had died get a little life, so that training can find a use for them.
  const float revived = tuning::revived_share / static_cast<float>(symbols_ * more.states());
  more.each_arc([&](std::size_t symbol, std::size_t state, std::size_t next) {
    const float share = more.targets(symbol) == 1 ? 1 : shares[origins[next]];
    const bool twin = share < 1 || shares[origins[state]] < 1;
    more.weights[more.row(symbol, state) + next] =
        (weights[row(symbol, origins[state]) + origins[next]] + revived) * share *
        (twin ? 0.1F + 1.8F * random_share(random) : 1);
  });
  more.normalise();
  return more;
}

double DenseAutomaton::bits(std::u32string_view string) const {
  std::vector<float> belief(width());
  std::vector<float> reached(width());
  belief[0] = 1;
  double sum = 0;
  for (std::size_t place = 0; place <= string.size(); ++place) {
    if (place < string.size() && string[place] + 1 >= symbols_) return impossible_bits;
    const std::size_t symbol = place < string.size() ? string[place] : symbols_ - 1;
    multiply({belief.data(), 0, 1, &weights[row(symbol, 0)], 1, states(), width()}, reached.data());
    const float scale = 1 / sum_of_row(reached.data(), width());
    scale_row(reached.data(), scale, width(), belief.data());
    sum += std::log2(scale);
  }
  return sum;
}

Grammar DenseAutomaton::to_grammar() const {
  Grammar automaton;
  each_arc([&](std::size_t symbol, std::size_t state, std::size_t next) {
    Production arc{nonterminal(state), {}, visits[state] * weights[row(symbol, state) + next]};
    if (arc.count < tuning::least_kept_count) return;
    if (symbol + 1 < symbols_) arc.body = {static_cast<Symbol>(symbol), nonterminal(next)};
    automaton.productions.push_back(std::move(arc));
  });
  return automaton;
}

}  // namespace credence::grammar
