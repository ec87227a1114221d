// The part of a base that the worlds answer: its rules, its facts as tables, and its choices.
#pragma once

#include <map>
#include <optional>

#include "credence/rules/bayesian_network.hpp"
#include "credence/rules/logic/reader.hpp"
#include "credence/rules/sources/trust.hpp"
#include "grounding/tables/facts.hpp"

namespace credence {

/// Any threads may use it at once.
class UserRules {
 public:
  /// `statements` are those for which `logic::is_rule` holds.
  UserRules(const logic::Values& values, grounding::Facts& facts, std::span<const AtomId> statements,
            const Rulebook& chosen, const logic::Warn& warn);

  [[nodiscard]] const logic::Values& values() const { return values_; }
  [[nodiscard]] const logic::RuleSet& rules() const { return rules_; }
  [[nodiscard]] const grounding::Facts& facts() const { return facts_; }

  /// Whether some rule concludes atoms of this one's relation.
  [[nodiscard]] bool concludes(AtomId atom) const {
    return rules_.concludes(logic::signature_of(values_.space(), atom));
  }
  /// The atom with evidence that is this one but for the spelling of a number, or else this one.
  [[nodiscard]] AtomId as_stated(AtomId atom) const;

  /// The relations whose stated atoms are the values of choices, in an order fixed by content.
  [[nodiscard]] std::span<const logic::Signature> chosen() const { return chosen_; }
  [[nodiscard]] bool has_choices() const { return !chosen_.empty(); }
  [[nodiscard]] bool is_chosen(const logic::Signature& signature) const {
    return variable_of_.contains(signature);
  }
  [[nodiscard]] bool is_functional(const logic::Signature& signature) const;
  /// A fact whose sources it weighs is a choice too, of one value if its relation is not functional.
  [[nodiscard]] const sources::Trust& trust() const { return trust_; }
  /// The stated atoms that are one choice with this one, in content order. In a functional relation they
  /// differ from it in their last argument at most.
  [[nodiscard]] std::vector<AtomId> alternatives_of(AtomId atom) const;

  [[nodiscard]] std::span<const NetworkVariable> network() const { return network_; }
  [[nodiscard]] std::optional<std::uint32_t> network_variable_of(const logic::Signature& signature) const {
    return variable_of_.at(signature);
  }
  [[nodiscard]] std::vector<AtomId> states_of(const NetworkVariable& variable) const;

 private:
  /// The stated atoms whose first `columns` are those of this one.
  [[nodiscard]] std::vector<AtomId> stated_alike(AtomId atom, std::size_t columns) const;

  const logic::Values& values_;
  logic::RuleSet rules_{values_};
  const grounding::Facts& facts_;
  sources::Trust trust_{values_};
  std::vector<NetworkVariable> network_;
  std::vector<logic::Signature> chosen_;
  std::map<logic::Signature, std::optional<std::uint32_t>> variable_of_;  ///< empty outside a network
};

}  // namespace credence
