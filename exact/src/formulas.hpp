// The decision diagram of each event that needs one. A loop is iterated to its least fixed point, as in
// T_P-compilation (Vlasselaer and others), and negation through it by Van Gelder's alternating fixed point.
//
// Variables are ordered as they are first needed, the newest first, and a coin stands beside the premises
// that it joins. So one more link of a chain adds a few nodes on top of the last link's diagram.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "credence/exact/tuning.hpp"
#include "credence/rules/ground/schedule.hpp"
#include "diagrams.hpp"
#include "forms.hpp"

namespace credence::exact {

class Formulas {
 public:
  Formulas(const ground::Schedule& schedule, Forms& forms, Circuit& circuit, const tuning::Budget& budget,
           const RunControl& control);

  /// Gives the members their wires, if they fit. All their premises must have wires.
  void compile(std::uint32_t component);
  [[nodiscard]] std::optional<Wire> conjunction(std::span<const ground::Literal> literals);

 private:
  /// A sum of the terms of a Logistic event, named by a hash of their strengths.
  using SumKey = std::uint64_t;
  /// The uniform number of a Logistic event, as a variable for each chance that the event can have: whether
  /// the number is below that chance, given that it is below the next greater one.
  struct Thresholds {
    std::map<SumKey, Wire> chances;
    std::vector<std::pair<SumKey, Diagram>> rising;
  };

  template <class Build>
  bool attempt(const Build& build);
  void earn(std::size_t literals);
  void reach(std::uint32_t root);
  void build(std::uint32_t component);
  bool close(std::uint32_t component, ground::Side side);

  [[nodiscard]] bool has_diagram(std::uint32_t event) const;
  [[nodiscard]] Diagram& at(std::size_t event, ground::Side side) { return events_[event][index_of(side)]; }
  [[nodiscard]] Diagram of_literal(ground::Literal literal, ground::Side side);
  [[nodiscard]] Diagram of_outcome(ground::EventId outcome);
  [[nodiscard]] Diagram of_derivation(const ground::Derivation& derivation, bool has_coin, ground::Side side);
  [[nodiscard]] Diagram of_event(std::uint32_t event, ground::Side side);
  [[nodiscard]] Diagram of_logistic(std::uint32_t place, ground::Side side);

  const ground::Schedule& schedule_;
  const ground::Program& program_;
  Forms& forms_;
  Circuit& circuit_;
  const tuning::Budget& budget_;
  std::int64_t credit_;
  std::int64_t steps_at_risk_;
  std::int64_t may_earn_ = 0;  ///< in the attempt at hand
  bool is_repeated_ = false;   ///< whether the events at hand are evaluated more than once

  Diagrams diagrams_;
  ground::Walk walk_;
  std::vector<std::array<Diagram, 2>> events_;  ///< by side
  std::vector<Diagram> coins_;                  ///< by derivation: its coin, with its private premises
  std::vector<std::vector<Diagram>> forks_;     ///< by choice
  std::unordered_map<std::uint32_t, Thresholds> thresholds_;
  std::vector<bool> is_variable_;
  std::vector<bool> is_queued_;
  std::vector<Diagram> factors_;
  std::vector<Diagram> terms_;
};

}  // namespace credence::exact
