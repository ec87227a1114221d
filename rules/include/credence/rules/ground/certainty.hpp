// What holds in every world, and what holds in none.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "credence/rules/ground/poll.hpp"
#include "credence/rules/ground/program.hpp"

namespace credence::ground {

/// Decides what follows from the strengths of exactly 0 and 1, among all that `roots` and the observations
/// rest on.
class Certainty {
 public:
  Certainty(const Program& program, std::span<const Literal> roots, Poll poll = {});

  [[nodiscard]] bool holds(Literal literal) const {
    return states_[index_of(literal.event())] == (literal.is_negated() ? State::Fails : State::Holds);
  }
  [[nodiscard]] bool fails(Literal literal) const { return holds(!literal); }
  [[nodiscard]] bool is_decided(EventId event) const { return states_[index_of(event)] != State::Undecided; }
  /// Whether the derivation adds nothing to its event in any world.
  [[nodiscard]] bool is_dead(const Event& event, const Derivation& derivation) const;

  /// The undecided events that the roots and the observations rest on, in rising order. A choice brings all
  /// its outcomes, decided or not, and those of its parents.
  [[nodiscard]] const std::vector<std::uint32_t>& relevant() const { return relevant_; }

 private:
  enum class State : std::uint8_t { Undecided, Holds, Fails };
  class Propagation;

  [[nodiscard]] State judge(const Event& event) const;
  void judge(const Choice& choice);
  /// Whether propagation is sure to decide nothing more. It may fail to know.
  [[nodiscard]] bool is_settled() const;
  void find_relevant(std::span<const Literal> roots);

  const Program& program_;
  mutable Poll poll_;
  std::vector<State> states_;
  std::vector<std::uint32_t> relevant_;
};

}  // namespace credence::ground
