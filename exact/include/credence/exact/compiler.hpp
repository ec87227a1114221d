// Compiles the probabilities of a ground program into a circuit: by closed forms where the premises of an
// event are independent, and by decision diagrams, under a budget of counted work, where they are not.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "credence/atomspace/run_control.hpp"
#include "credence/exact/circuit.hpp"
#include "credence/rules/ground/schedule.hpp"

namespace credence::exact {

enum class Effort : std::uint8_t {
  Brief,     ///< milliseconds, beyond time in proportion to the program
  Thorough,  ///< seconds
};

/// It compiles only what is asked for, each event once, and reads a strength only then. It ignores
/// observations, and gives nothing for what does not fit the budget, rests on a table, or is cut short by a
/// stop.
class Compiler {
 public:
  /// `joined` lists all that may be passed to `conjunction`. The `slices` of one part share its budget.
  Compiler(const ground::Schedule& schedule, Circuit& circuit, Effort effort, const RunControl& control,
           std::span<const ground::Literal> joined = {}, std::uint32_t slices = 1);
  ~Compiler();

  /// Asking for the deepest events first gives the best order of variables.
  [[nodiscard]] std::optional<Wire> probability(ground::Literal literal);
  /// The probability that all of the literals hold.
  [[nodiscard]] std::optional<Wire> conjunction(std::span<const ground::Literal> literals);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace credence::exact
