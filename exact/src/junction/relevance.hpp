// The backward pass that comes before a factor graph is built. It finds what the observations and the
// questions rest on, and by unit propagation what the observations fix.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "credence/exact/junction/factor_graph.hpp"
#include "credence/rules/ground/schedule.hpp"

namespace credence::junction {

/// Why a part of the program is needed. Each includes the one before.
enum class Need : std::uint8_t { No, Asked, Observed };

class Relevance {
 public:
  struct OfChoice {
    Need need = Need::No;
    std::uint32_t outcome = none;  ///< the one that the observations fix
  };

  Relevance(const ground::Schedule& schedule, std::span<const ground::Literal> observations,
            std::span<const ground::Literal> questions);

  /// Those of the schedule, with two changes to its loops.
  /// - All events that may be left open are joined in one loop, whose well-founded model is found as a whole.
  /// - In any other loop, a member that is observed to fail supports nothing, so it is cut out. That often
  ///   breaks the loop.
  [[nodiscard]] const Components& components() const {
    return changed_ ? changed_->components : schedule_.components();
  }
  [[nodiscard]] std::span<const std::uint32_t> cut_events() const { return cut_events_; }

  [[nodiscard]] Need need_of(std::size_t component) const { return needs_[component]; }
  [[nodiscard]] const OfChoice& of_choice(std::size_t choice) const { return choices_[choice]; }
  /// Whether the event holds, if the observations fix that.
  [[nodiscard]] std::optional<bool> forced(std::size_t event) const { return forced_[event]; }
  [[nodiscard]] bool is_contradictory() const { return is_contradictory_; }

 private:
  struct Graph {
    Lists premises;
    Components components{premises};
  };

  void change_loops(std::span<const ground::Literal> observations);
  void need(std::size_t event, Need level);
  void force(ground::Literal literal);
  void force_premises(const ground::Event& event, bool holds);
  void propagate();

  const ground::Schedule& schedule_;
  const ground::Program& program_;
  std::optional<Graph> changed_;  ///< only where a loop is changed
  std::vector<std::uint32_t> cut_events_;
  std::vector<Need> needs_;                  ///< by component
  std::vector<std::optional<bool>> forced_;  ///< by event
  std::vector<OfChoice> choices_;
  bool is_contradictory_ = false;
};

/// Which outcome of its choice an event is.
[[nodiscard]] inline std::uint32_t place_in_choice(const ground::Program& program, std::size_t outcome) {
  return static_cast<std::uint32_t>(outcome -
                                    index_of(program.choices[program.events[outcome].first].first_outcome));
}

}  // namespace credence::junction
