// Fits the probabilities of a grammar to a sample, and gives the description length that results.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "credence/atomspace/run_control.hpp"
#include "credence/induction/code_length.hpp"
#include "grammar/lengths.hpp"

namespace credence::grammar {

/// The work that one search may still do. It is counted and not timed, so that runs repeat.
class Budget {
 public:
  /// A step is about a nanosecond.
  Budget(double steps, const RunControl& control) : steps_(steps), control_(&control) {}

  void spend(double steps) { spent_ += steps; }
  [[nodiscard]] double left() const { return steps_ - spent_; }
  [[nodiscard]] bool stopped() const { return control_->should_stop().has_value(); }
  [[nodiscard]] bool exhausted() const { return spent_ >= steps_ || stopped(); }

 private:
  double steps_;
  double spent_ = 0;
  const RunControl* control_;
};

class DenseAutomaton;

/// A large automaton stands for the many that differ from it in arcs that the examples cannot settle. These
/// are some of them, and they have a share in its predictions.
struct Neighbours {
  std::vector<std::shared_ptr<const DenseAutomaton>> automata;
  double share = 0;
};

struct Fit {
  Grammar grammar;
  double model_bits = 0;
  /// With the probabilities integrated out. It is exact for an unambiguous grammar, and else an upper bound.
  double data_bits = impossible_bits;
  LengthChoice lengths;
  /// For each production, roughly the bits that the examples would lose without it.
  std::vector<double> removal_bits;
  /// The examples that it does not derive, as places in the sample.
  std::vector<std::size_t> escaped;
  Neighbours neighbours;

  [[nodiscard]] double bits() const { return model_bits + data_bits; }
};

/// The code length of the choices among productions that the counts stand for.
[[nodiscard]] double derivation_bits(const Grammar& grammar);

/// Up to `rounds` of expectation maximisation. A grammar that the parser gives up on is impossible.
[[nodiscard]] Fit fit(Grammar grammar, const Sample& sample, unsigned rounds, Budget& budget);

/// Fits, then drops productions and merges nonterminals for as long as that shortens the description.
[[nodiscard]] Fit simplify(Grammar grammar, const Sample& sample, Budget& budget);

}  // namespace credence::grammar
