// Random stochastic automata, for the tests and the benchmark of the grammar learner.
#pragma once

#include <numeric>

#include "languages.hpp"

namespace credence::testing {

struct AutomatonShape {
  std::size_t states;
  std::size_t letters;
  std::size_t branching;  ///< the arcs of a state for each letter that it emits; 1 makes it deterministic
  double emitted = 0.5;   ///< the share of the letters that a state emits
  bool hidden_markov = false;  ///< whether the next state is independent of the letter
};

/// It starts in one of `branching` states, and about half of its states may end a string.
class RandomAutomaton {
 public:
  RandomAutomaton(const AutomatonShape& shape, Random& random) : starts_(shape.branching) {
    const auto weight = [&] { return -std::log(1 - uniform(random)); };
    for (std::size_t state = 0; state < shape.states; ++state) {
      std::vector<Arc>& arcs = arcs_.emplace_back();
      std::vector<Arc> branches;
      const std::size_t first = random() % shape.letters;
      for (std::size_t turn = 0; turn < shape.letters; ++turn) {
        if (turn > 0 && uniform(random) >= shape.emitted) continue;
        if (!shape.hidden_markov) branches.clear();
        while (branches.size() < shape.branching) {
          // One arc leads on round a ring, so that every state is reached.
          const std::size_t target = turn == 0 && branches.empty() ? state + 1 : random();
          branches.push_back({0, target % shape.states, weight()});
        }
        const auto letter = static_cast<char>('a' + (first + turn) % shape.letters);
        const double emission = shape.hidden_markov ? weight() : 1;
        for (const Arc& branch : branches)
          arcs.push_back({letter, branch.target, emission * branch.probability});
      }
      const double ending =
          state == shape.states - 1 || random() % 2 == 0 ? 0.05 + 0.25 * uniform(random) : 0;
      double total = 0;
      for (const Arc& arc : arcs) total += arc.probability;
      for (Arc& arc : arcs) arc.probability *= (1 - ending) / total;
      endings_.push_back(ending);
    }
  }

  [[nodiscard]] std::vector<std::string> sample(std::size_t count, Random& random) const {
    std::vector<std::string> strings(count);
    for (std::string& text : strings) {
      for (std::size_t state = random() % starts_;;) {
        double left = uniform(random);
        const auto arc = std::ranges::find_if(
            arcs_[state], [&](const Arc& each) { return (left -= each.probability) < 0; });
        if (arc == arcs_[state].end()) break;
        text += arc->letter;
        state = arc->target;
      }
    }
    return strings;
  }

  [[nodiscard]] double probability(const std::string& text) const {
    std::vector<double> mass(starts_, 1 / static_cast<double>(starts_));
    for (const char letter : text) {
      std::vector<double> next(arcs_.size());
      for (std::size_t state = 0; state < mass.size(); ++state) {
        if (mass[state] == 0) continue;
        for (const Arc& arc : arcs_[state])
          next[arc.target] += arc.letter == letter ? mass[state] * arc.probability : 0;
      }
      mass = next;
    }
    return std::inner_product(mass.begin(), mass.end(), endings_.begin(), 0.0);
  }

 private:
  struct Arc {
    char letter;
    std::size_t target;
    double probability;
  };

  std::size_t starts_;
  std::vector<std::vector<Arc>> arcs_;
  std::vector<double> endings_;
};

}  // namespace credence::testing
