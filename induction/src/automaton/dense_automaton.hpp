// A fully connected automaton. Unlike a grammar, it can grow an arc that it lacked.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "automaton/matrix_product.hpp"
#include "grammar/searches.hpp"

namespace credence::grammar {

/// A plain value. It starts in state 0, and the end of a string is one more symbol, which leads back there.
class DenseAutomaton {
 public:
  using Pair = std::pair<std::size_t, std::size_t>;

  /// With random weights.
  DenseAutomaton(std::size_t states, const Sample& sample, Random& random);

  [[nodiscard]] std::size_t states() const { return visits.size(); }
  [[nodiscard]] std::size_t symbols() const { return symbols_; }
  /// Rows are padded with zeros to this length.
  [[nodiscard]] std::size_t width() const { return (states() + row_lanes - 1) / row_lanes * row_lanes; }
  /// Where the arcs of a state with a symbol begin, in the weights and any table like them.
  [[nodiscard]] std::size_t row(std::size_t symbol, std::size_t state) const {
    return (symbol * states() + state) * width();
  }
  /// How many states a symbol may lead to.
  [[nodiscard]] std::size_t targets(std::size_t symbol) const { return symbol + 1 < symbols_ ? states() : 1; }

  /// Makes each state's weights sum to 1. None is left at 0, so every string has a path.
  void normalise();
  /// Each pair becomes one state. No state is in two pairs.
  [[nodiscard]] DenseAutomaton merged(std::span<const Pair> pairs) const;
  /// Each of these states gets a twin, and chance makes the two differ.
  [[nodiscard]] DenseAutomaton split(std::span<const std::size_t> chosen, Random& random) const;

  /// The code length of one string; impossible only with a symbol that the sample lacks.
  [[nodiscard]] double bits(std::u32string_view string) const;
  /// Without the arcs that the sample hardly uses.
  [[nodiscard]] Grammar to_grammar() const;

  std::vector<float> visits;   ///< by state: how often the whole sample leaves it
  std::vector<float> weights;  ///< by symbol, state and next state

 private:
  DenseAutomaton(std::size_t states, std::size_t symbols)
      : visits(states), weights(symbols * states * width()), symbols_(symbols) {}

  /// Calls `visit(symbol, state, next)`.
  template <class Visit>
  void each_arc(const Visit& visit) const {
    for (std::size_t symbol = 0; symbol < symbols_; ++symbol) {
      for (std::size_t state = 0; state < states(); ++state) {
        for (std::size_t next = 0; next < targets(symbol); ++next) visit(symbol, state, next);
      }
    }
  }

  std::size_t symbols_;
};

}  // namespace credence::grammar
