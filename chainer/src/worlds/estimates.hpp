// What PLN or a theory concludes is a coin to the worlds. Where it was concluded from another fact by a link,
// the coin keeps its dependence on that fact, and one more coin brings it to PLN's strength.
#pragma once

#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "worlds/coins.hpp"

namespace credence::assembly {

/// Whether PLN has reasons of its own for an atom that only users' rules had given it. The two then join as
/// causes do.
[[nodiscard]] bool adds_to_rules(const AtomSpace& space, const DerivationGraph& graph, const Node& node);

class Estimates {
 public:
  /// `event_of` gives the literal of an atom that is a row of the grounding.
  Estimates(Builder& builder, Coins& coins, const UserRules& rules, const DerivationGraph& graph,
            const std::unordered_set<AtomId>& looping, std::function<std::optional<Literal>(AtomId)> event_of)
      : builder_(builder),
        coins_(coins),
        rules_(rules),
        graph_(graph),
        looping_(looping),
        event_of_(std::move(event_of)) {}

  /// Unknown unless some derivation of PLN's bears on the atom.
  [[nodiscard]] TruthValue value_of(AtomId atom) const;
  [[nodiscard]] bool is_revised(AtomId atom) const;

  /// `by_rules` is where the atom holds by users' rules and its own statement, if any such rule concludes it.
  void define(EventId event, AtomId atom, std::optional<Literal> by_rules);

  /// The events whose probabilities are PLN's guesses.
  [[nodiscard]] const std::vector<EventId>& guesses() const { return guesses_; }

 private:
  void define_one(EventId event, AtomId atom, std::optional<Literal> by_rules);
  /// Whether each of its derivations needs a step of induction, abduction or inversion.
  [[nodiscard]] bool is_guess(NodeId id) const;
  [[nodiscard]] Literal premise(const Node& node);

  Builder& builder_;
  Coins& coins_;
  const UserRules& rules_;
  const DerivationGraph& graph_;
  const std::unordered_set<AtomId>& looping_;
  mutable std::unordered_map<NodeId, bool> is_guess_;
  std::function<std::optional<Literal>(AtomId)> event_of_;
  std::unordered_map<AtomId, EventId> premises_;  ///< those that are no rows
  std::deque<AtomId> undefined_;
  std::vector<EventId> guesses_;
};

}  // namespace credence::assembly
