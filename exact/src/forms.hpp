// What the closed forms and the diagrams know of each event.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "credence/exact/circuit.hpp"
#include "credence/rules/ground/program.hpp"

namespace credence::exact {

struct Form {
  std::optional<Wire> wire;  ///< its probability, unless it did not compile
  /// All that it rests on is read only through it, so to a diagram it is one variable.
  bool is_module = false;
  /// It is a module, and has one reader.
  bool is_private = false;
  /// The well-founded model leaves it open in some world.
  bool is_open = false;
};

/// A choice as a balanced tree of binary decisions, laid out as a heap. Its leaves are the outcomes, and then
/// the case that none holds.
class ChoiceTree {
 public:
  ChoiceTree(const ground::Choice& choice, Circuit& circuit) : leaves_(choice.size + 1), chances_(leaves_) {
    std::vector<Wire> masses(2 * leaves_);
    Wire total = zero;
    for (std::size_t outcome = 0; outcome < choice.size; ++outcome) {
      masses[leaves_ + outcome] =
          circuit.strength(static_cast<ground::StrengthId>(index_of(choice.first_strength) + outcome));
      total = circuit.add(Gate::Kind::Sum, total, masses[leaves_ + outcome]);
    }
    masses.back() = circuit.add(Gate::Kind::Rest, total);
    for (std::size_t fork = leaves_ - 1; fork > 0; --fork) {
      chances_[fork] = circuit.add(Gate::Kind::Share, masses[2 * fork], masses[2 * fork + 1]);
      if (fork > 1) masses[fork] = circuit.add(Gate::Kind::Sum, masses[2 * fork], masses[2 * fork + 1]);
    }
  }

  /// Forks are numbered from 1 to below this.
  [[nodiscard]] std::size_t fork_limit() const { return leaves_; }
  /// The chance of turning left at a fork.
  [[nodiscard]] Wire chance_at(std::size_t fork) const { return chances_[fork]; }

  /// Calls `visit(fork, turns_right)` on the way from the outcome up to the root.
  template <class Visit>
  void for_each_turn(std::size_t outcome, const Visit& visit) const {
    for (std::size_t node = leaves_ + outcome; node > 1; node /= 2) visit(node / 2, node % 2 != 0);
  }

 private:
  std::size_t leaves_;
  std::vector<Wire> chances_;
};

struct Forms {
  std::vector<Form> events;
  std::vector<std::optional<ChoiceTree>> choices;

  [[nodiscard]] const Form& operator[](ground::Literal literal) const {
    return events[index_of(literal.event())];
  }
  /// For a literal that has compiled.
  [[nodiscard]] Wire wire_of(ground::Literal literal) const {
    return (*this)[literal].wire->negated_if(literal.is_negated());
  }
};

}  // namespace credence::exact
