// Hill climbing over the transition tables of deterministic automata, where one pass gives exact counts.
#include <algorithm>
#include <map>
#include <utility>

#include "grammar/searches.hpp"

#include "tuning.hpp"

namespace credence::grammar {
namespace {

class TableClimber {
 public:
  TableClimber(const Sample& sample, Budget& budget) : sample_(sample), budget_(budget) {
    for (const Example& example : sample.examples) {
      lengths_.resize(example.symbols.size() + 1);
      lengths_.back() += example.count;
    }
  }

  /// From a random table, redirects one transition at a time until none helps.
  std::pair<double, Grammar> climb(std::size_t states, Random& random) {
    table_.resize(states * sample_.terminals);
    for (std::size_t& target : table_) target = random() % states;
    std::pair<double, Grammar> best = measure(states);
    const std::size_t moves = table_.size() * states;
    for (std::size_t move = 0, failures = 0; failures < moves && !budget_.exhausted(); ++move, ++failures) {
      std::size_t& target = table_[move % table_.size()];
      const std::size_t before = std::exchange(target, move % moves / table_.size());
      if (target == before) continue;
      if (std::pair<double, Grammar> trial = measure(states); trial.first < best.first) {
        best = std::move(trial);
        failures = 0;
      } else {
        target = before;
      }
    }
    return best;
  }

 private:
  /// The automaton of the transitions that the sample uses, and its description length.
  std::pair<double, Grammar> measure(std::size_t states) {
    counts_.assign(table_.size() + states, 0);
    for (const Example& example : sample_.examples) {
      std::size_t state = 0;
      for (const Symbol symbol : example.symbols) {
        const std::size_t cell = state * sample_.terminals + symbol;
        counts_[cell] += example.count;
        state = table_[cell];
      }
      counts_[table_.size() + state] += example.count;
    }
    Grammar automaton;
    for (std::size_t state = 0; state < states; ++state) {
      const double ends = counts_[table_.size() + state];
      if (ends > 0) automaton.productions.push_back({nonterminal(state), {}, ends});
      for (Symbol symbol = 0; symbol < sample_.terminals; ++symbol) {
        const std::size_t cell = state * sample_.terminals + symbol;
        if (counts_[cell] == 0) continue;
        automaton.productions.push_back(
            {nonterminal(state), {symbol, nonterminal(table_[cell])}, counts_[cell]});
      }
    }
    budget_.spend(2 * volume_ + 500 * static_cast<double>(automaton.productions.size()));
    const double bits = automaton.shape_bits(sample_.terminals) + derivation_bits(automaton) -
                        LengthChoice(automaton, lengths_).saved_bits();
    return {bits, std::move(automaton)};
  }

  const Sample& sample_;
  Budget& budget_;
  double volume_ = sample_.volume();
  std::vector<double> lengths_;
  std::vector<std::size_t> table_;  ///< by state and terminal
  std::vector<double> counts_;      ///< the same, then the ends in each state
};

}  // namespace

std::vector<Grammar> climb_tables(const Sample& sample, Random& random, Budget& budget) {
  TableClimber climber(sample, budget);
  std::map<double, Grammar> optima;
  for (std::size_t climb = 0; climb < tuning::most_climbs && !budget.exhausted(); ++climb) {
    optima.insert(climber.climb(1 + climb % tuning::most_table_states, random));
  }
  std::vector<Grammar> found;
  for (auto& [bits, automaton] : optima) found.push_back(std::move(automaton));
  return found;
}

}  // namespace credence::grammar
