// The rules that could have brought a fact about, read backwards by one step.
#pragma once

#include <set>
#include <unordered_map>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/rules/logic/rule_set.hpp"

namespace credence::causes {

struct GroundRule {
  std::vector<AtomId> conditions;  ///< a variable that neither the fact nor a stated one binds stays in them
  TruthValue rule;
};

/// The rules of a space, as the chainer reads them, by what they conclude.
class RuleIndex {
 public:
  explicit RuleIndex(AtomSpace& space);

  /// From users' rules, and from links between facts, between predicates and between classes. The conditions
  /// are added to the space as derived atoms.
  [[nodiscard]] std::vector<GroundRule> rules_for(AtomId fact);

  /// The statements that were met and left out, since they have a condition that cannot be assumed.
  [[nodiscard]] const std::set<AtomId>& left_out() const { return left_out_; }

 private:
  struct Entry {
    const logic::Rule* rule;
    std::vector<AtomId> variables;
  };

  void add_links(AtomId fact, std::vector<GroundRule>& ground_rules) const;

  AtomSpace& space_;
  logic::Values values_{space_};
  logic::RuleSet rules_{values_};
  /// By the consequence if it has no variable, else by its predicate or class, else under `none`.
  std::unordered_map<AtomId, std::vector<Entry>> by_consequence_;
  std::set<AtomId> left_out_;
};

/// The predicate or class that a fact applies, whose truth value is the fact's base rate; else `none`.
[[nodiscard]] AtomId property_of(const AtomSpace& space, AtomId fact);

/// What a Not denies; else `none`.
[[nodiscard]] AtomId denied_by(const AtomSpace& space, AtomId atom);

}  // namespace credence::causes
