// The rules that could have brought a fact about, read backwards by one step.
#pragma once

#include <unordered_map>
#include <vector>

#include "credence/atomspace/atom_space.hpp"

namespace credence::causes {

struct Account {
  std::vector<AtomId> conditions;  ///< a variable that neither the fact nor a stated one binds stays in them
  TruthValue rule;
};

/// The rules of a space, by what they conclude.
class RuleIndex {
 public:
  explicit RuleIndex(AtomSpace& space);

  /// From implications between facts, between predicates and with variables, and from links between classes.
  /// The conditions are added to the space as derived atoms.
  [[nodiscard]] std::vector<Account> accounts_for(AtomId fact) const;

 private:
  AtomSpace& space_;
  /// By the consequence if it has no variable, else by its predicate or class, else under `none`.
  std::unordered_map<AtomId, std::vector<AtomId>> rules_;
};

/// The predicate or class that a fact applies, whose truth value is the fact's base rate; else `none`.
[[nodiscard]] AtomId property_of(const AtomSpace& space, AtomId fact);

}  // namespace credence::causes
