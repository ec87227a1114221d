// Trains an automaton with many spare states, which let it slip past the local optima that trap one of the
// right size. Then it takes the states away, a few at a time, and trains on.
#include <algorithm>
#include <cmath>

#include "grammar/dense_automaton.hpp"

namespace credence::grammar {
namespace {

/// As many as the data could pay for, within a few megabytes of arcs.
std::size_t states_for(const Sample& sample) {
  constexpr double most_states = 64;
  constexpr double most_arcs = 1 << 21;
  const double states = std::min({most_states, 8 + std::sqrt(sample.volume()) / 5,
                                  std::sqrt(most_arcs / static_cast<double>(sample.terminals + 1))});
  return std::max<std::size_t>(static_cast<std::size_t>(states) / DenseAutomaton::lanes, 1) *
         DenseAutomaton::lanes;
}

/// Small batches move quickly but are noisy, so they grow until the last is the whole sample.
void train(DenseAutomaton& automaton, const Sample& sample, double most_epochs, Random& random,
           Budget budget) {
  constexpr double batch_volume = 4000;
  std::vector<const Example*> order;
  for (const Example& example : sample.examples) order.push_back(&example);
  const double most_batches =
      std::max(sample.volume() / std::max(batch_volume, 50.0 * static_cast<double>(sample.terminals)), 1.0);
  double progress = 0;
  for (unsigned epoch = 0; progress < 1; ++epoch) {
    progress = std::min(std::max(epoch / most_epochs, std::pow(budget.share_spent(), 2)), 1.0);
    const auto batches =
        std::min(static_cast<std::size_t>(std::pow(most_batches, 1 - progress)), order.size());
    for (std::size_t index = 1; index < order.size(); ++index)
      std::swap(order[index], order[random() % (index + 1)]);
    for (std::size_t batch = 0; batch < batches && !budget.stopped(); ++batch) {
      for (std::size_t index = batch; index < order.size(); index += batches)
        automaton.observe(*order[index], budget);
      automaton.update(batches, budget);
    }
  }
}

}  // namespace

Grammar train_dense_automaton(const Sample& sample, Random& random, Budget& budget) {
  DenseAutomaton automaton(states_for(sample), sample.terminals, random);
  train(automaton, sample, 40, random, budget.part(0.7));
  const auto bits_of = [&](const DenseAutomaton& each) {
    return fit(each.to_grammar(), sample, 1, budget).bits();
  };
  DenseAutomaton best = automaton;
  double best_bits = bits_of(best);
  while (automaton.states() > DenseAutomaton::lanes && !budget.stopped()) {
    automaton.shrink();
    train(automaton, sample, 15, random, budget.part(0.12));
    if (const double bits = bits_of(automaton); bits <= best_bits) {
      best = automaton;
      best_bits = bits;
    }
  }
  // Without the spare states an epoch is cheap, and many are needed to cross the last plateaus.
  train(best, sample, 120, random, budget.part(0.35));
  return best.to_grammar();
}

}  // namespace credence::grammar
