// ProbLog's predicates on lists, as clauses. A base that defines one of the same name keeps its own.
#pragma once

#include <map>
#include <optional>

#include "credence/rules/logic/rule_set.hpp"

namespace credence::logic {

/// It adds a predicate's clauses to the set when the predicate is first called.
class Library {
 public:
  explicit Library(RuleSet& rules) : rules_(rules) {}

  [[nodiscard]] std::optional<RelationId> find(const Signature& signature);

 private:
  RuleSet& rules_;
  std::map<Signature, RelationId> added_;
};

}  // namespace credence::logic
