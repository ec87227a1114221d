// Trains an automaton with many spare states, which let it slip past the local optima that trap one of the
// right size. Then it merges states while that shortens the code, and splits them to try again.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "automaton/scorer.hpp"
#include "automaton/trainer.hpp"
#include "credence/atomspace/parallel.hpp"
#include "tuning.hpp"

namespace credence::grammar {
namespace {

/// As many as the data could pay for, within a few megabytes of arcs.
std::size_t states_for(const Sample& sample) {
  const double states = std::min({tuning::most_dense_states, 8 + std::sqrt(sample.volume()) / 5,
                                  std::sqrt(tuning::most_arcs / static_cast<double>(sample.terminals + 1))});
  return std::max<std::size_t>(static_cast<std::size_t>(states) / row_lanes, 1) * row_lanes;
}

class DenseSearch {
 public:
  struct Scored {
    DenseAutomaton automaton;
    double bits;
  };

  DenseSearch(const Sample& sample, std::uint64_t seed, const Budget& budget)
      : sample_(sample), random_(seed), budget_(budget), trainer_(sample, most_states_, random_, budget_) {}

  Scored run() {
    const double noise_bits = std::sqrt(sample_.volume()) / 4;
    DenseAutomaton automaton(most_states_, sample_, random_);
    trainer_.train(automaton, tuning::exploring);
    Scored best = shrink(settle(automaton));
    for (int failures = 0; failures < tuning::most_failed_splits && !budget_.exhausted();) {
      automaton = grow(best.automaton);
      trainer_.train(automaton, tuning::exploring);
      explored.push_back(std::make_shared<const DenseAutomaton>(automaton));
      Scored trial = shrink(settle(automaton));
      failures = trial.bits < best.bits - noise_bits ? 0 : failures + 1;
      if (trial.bits < best.bits) best = std::move(trial);
    }
    // Half of the neighbours keep the best's states, and only get back the arcs that could not pay.
    for (std::size_t turn = 0; turn < tuning::most_neighbours / 2; ++turn) {
      automaton = best.automaton.split({}, random_);
      trainer_.train(automaton, tuning::catching_up);
      explored.push_back(std::make_shared<const DenseAutomaton>(automaton));
    }
    return best;
  }

  /// What was made of the best automaton so far while arcs and states did not have to pay; the latest last.
  std::vector<std::shared_ptr<const DenseAutomaton>> explored;

 private:
  Scored settle(DenseAutomaton automaton) {
    trainer_.train(automaton, tuning::settling);
    const double bits = trainer_.bits(automaton);
    return {std::move(automaton), bits};
  }

  /// It merges many pairs at once while that pays, and then fewer.
  Scored shrink(Scored current) {
    const auto fifth = [&] { return (current.automaton.states() + 3) / 5; };
    std::vector<DenseAutomaton::Pair> pairs = trainer_.closest_pairs(current.automaton);
    for (std::size_t count = fifth(); count > 0 && !budget_.stopped();) {
      Scored trial = settle(current.automaton.merged(std::span(pairs).first(count)));
      if (trial.bits < current.bits) {
        current = std::move(trial);
        pairs = trainer_.closest_pairs(current.automaton);
        count = std::min(count, fifth());
      } else {
        count /= 2;
      }
    }
    return current;
  }

  /// The busiest states are the likeliest to stand for two.
  DenseAutomaton grow(const DenseAutomaton& automaton) {
    std::vector<std::size_t> busiest(automaton.states());
    std::iota(busiest.begin(), busiest.end(), 0);
    std::ranges::stable_sort(busiest, std::greater{},
                             [&](std::size_t state) { return automaton.visits[state]; });
    busiest.resize(std::min(busiest.size(), most_states_ - busiest.size()));
    return automaton.split(busiest, random_);
  }

  const Sample& sample_;
  std::size_t most_states_ = states_for(sample_);
  Random random_;
  Budget budget_;
  Trainer trainer_;
};

}  // namespace

// A few strings are kept from the searches, to show how far the neighbours can be trusted.
std::pair<Grammar, Neighbours> train_dense_automata(const Sample& sample, Random& random,
                                                    const Budget& budget) {
  const std::pair<Sample, Sample> parts = sample.divided(tuning::held_out_period);
  const std::uint64_t seed = random();
  std::array<std::optional<DenseSearch::Scored>, tuning::dense_searches> found;
  std::array<Neighbours, tuning::dense_searches> met;
  parallel_each(tuning::dense_searches, 1, [&](std::size_t index) {
    DenseSearch search(parts.first, seed + index, budget);
    found[index] = search.run();
    met[index].automata.assign(search.explored.rbegin(), search.explored.rend());
    met[index].automata.resize(std::min(search.explored.size(), tuning::most_neighbours));
  });
  Neighbours neighbours;
  for (const Neighbours& some : met)
    std::ranges::copy(some.automata, std::back_inserter(neighbours.automata));
  DenseAutomaton& best =
      (*std::ranges::min_element(found, {}, [](const auto& trial) { return trial->bits; }))->automaton;

  Budget rest = budget;
  Trainer(parts.first, best.states(), random, rest).train(best, tuning::finishing);
  const Fit partial = fit(best.to_grammar(), parts.first, 1, rest);
  if (!partial.grammar.productions.empty())
    neighbours.share = share_of(neighbours, {partial, parts.first}, parts.second);
  Trainer(sample, best.states(), random, rest).train(best, tuning::finishing);
  parallel_each(neighbours.share > 0 ? neighbours.automata.size() : 0, 1, [&](std::size_t index) {
    DenseAutomaton automaton = *neighbours.automata[index];
    Random own(seed + tuning::dense_searches + index);
    Budget left = budget;
    Trainer(sample, automaton.states(), own, left).train(automaton, tuning::catching_up);
    neighbours.automata[index] = std::make_shared<const DenseAutomaton>(std::move(automaton));
  });
  return {best.to_grammar(), std::move(neighbours)};
}

}  // namespace credence::grammar
