// A fully connected automaton that is trained online. Unlike a grammar, it can grow an arc that it lacked.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "grammar/searches.hpp"

namespace credence::grammar {

/// Its tables run by symbol, state and next state. The end of a string is one more symbol, into any state.
class DenseAutomaton {
 public:
  /// The number of states is a multiple of this, so that the loops over them fill vector registers.
  static constexpr std::size_t lanes = 8;

  DenseAutomaton(std::size_t states, std::size_t terminals, Random& random);

  [[nodiscard]] std::size_t states() const { return states_; }

  /// Notes what the string says of each arc.
  void observe(const Example& example, Budget& budget);
  /// Moves the counts towards what was observed since the last call, which was one of `batches` equal parts
  /// of the sample.
  void update(std::size_t batches, Budget& budget);
  /// Merges the `lanes` pairs of states whose arcs differ least.
  void shrink();

  [[nodiscard]] Grammar to_grammar() const;

 private:
  struct Visit {
    std::uint32_t state;
    float forward;
  };

  [[nodiscard]] std::size_t row(std::size_t symbol, std::size_t state) const {
    return (symbol * states_ + state) * states_;
  }
  [[nodiscard]] std::span<const Visit> visits_at(std::size_t step) const {
    return {visits_.data() + first_visit_[step], visits_.data() + first_visit_[step + 1]};
  }
  /// Of the arcs out of two states that share their probabilities. The two may be one.
  [[nodiscard]] double pooled_bits(std::size_t first, std::size_t second) const;
  void normalise();

  std::size_t states_;
  std::size_t end_;
  std::vector<float> counts_;
  std::vector<float> weights_;
  std::vector<float> slopes_;  ///< times the weight, an arc's expected count

  std::vector<Visit> visits_;
  std::vector<std::size_t> first_visit_;
  std::vector<float> scales_;
  std::vector<float> mass_;
  std::vector<float> earlier_;
};

}  // namespace credence::grammar
