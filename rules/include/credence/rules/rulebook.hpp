// The rules of one knowledge base: the built-in ones, then the embedder's.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "credence/atomspace/ids.hpp"
#include "credence/rules/rule.hpp"

namespace credence {

/// The ways of reasoning that the worlds carry out. They are listed and chosen as PLN's rules are.
enum class WorldsRule : std::uint8_t { Instantiation, Equivalence, Quantifier };

[[nodiscard]] RuleId id_of(WorldsRule rule);

/// A plain value. A built-in rule's id is its place in `BuiltInRules`, and those of the worlds follow.
class Rulebook {
 public:
  enum class Choice : std::uint8_t { Off, On, ByName };

  Rulebook();

  /// Throws a usage error if the name is taken or the formula is missing.
  RuleId add(Rule rule);

  /// Keeps only these rules and named sets; "default" is every rule as it comes, and so is an empty list.
  /// Throws a usage error, with a suggestion, for a name that is neither.
  void choose(std::span<const std::string> names);

  [[nodiscard]] std::span<const Rule> all() const { return rules_; }
  [[nodiscard]] const Rule& operator[](RuleId rule) const { return rules_[index_of(rule)]; }
  [[nodiscard]] Choice choice(RuleId rule) const { return choices_[index_of(rule)]; }

 private:
  std::vector<Rule> rules_;
  std::vector<Choice> choices_;
};

}  // namespace credence
