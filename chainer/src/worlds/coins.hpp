// The randomness of a ground program: a coin for each uncertain fact and each instance of a rule, and a
// choice for each set of alternatives.
#pragma once

#include <map>
#include <unordered_map>

#include "grounding/joins/records.hpp"
#include "program/user_rules.hpp"
#include "worlds/builder.hpp"

namespace credence::assembly {

class Coins {
 public:
  /// With `cites`, even what is certain gets a strength of its own, so that an explanation can name it. With
  /// `shares_all`, an instance of a rule may derive several events.
  Coins(Builder& builder, const UserRules& rules, bool cites, bool shares_all)
      : builder_(builder),
        rules_(rules),
        space_(rules.values().space()),
        cites_(cites),
        shares_all_(shares_all) {}

  /// Where the atom holds by its own evidence alone, or as the value of a choice.
  [[nodiscard]] Literal fact(AtomId atom);
  /// Whether `fact` gives the value of a choice.
  [[nodiscard]] bool is_outcome(AtomId atom) const;
  /// The atoms that `fact` has given an event.
  [[nodiscard]] const std::vector<AtomId>& facts() const { return facts_; }

  /// Makes the conjunction need the coin of the record's instance too.
  void toss(const grounding::Record& record, Conjunction& conjunction);
  [[nodiscard]] StrengthId strength_of(const logic::Rule& rule);

 private:
  void note_election(std::span<const AtomId> alternatives, std::span<const TruthValue> values);
  void add_functional_choice(AtomId atom);
  void add_network_variable(std::uint32_t variable);
  void note_outcomes(std::span<const AtomId> atoms, EventId first);
  [[nodiscard]] StrengthId strengths_of_chances(const grounding::Record& record);

  Builder& builder_;
  const UserRules& rules_;
  AtomSpace& space_;
  bool cites_;
  bool shares_all_;
  Column<Literal> literal_of_fact_{Fill::Sparse};
  std::vector<AtomId> facts_;
  std::unordered_map<std::uint64_t, StrengthId> strength_of_rule_;
  std::map<std::pair<std::uint64_t, std::vector<AtomId>>, StrengthId> strengths_of_chances_;
  std::unordered_map<std::uint64_t, EventId>
      shared_;  ///< by instance: its coin, or the first of its outcomes
  std::unordered_map<std::uint32_t, std::uint32_t> choice_of_variable_;
};

}  // namespace credence::assembly
