// Atoms with variables as terms, and the way through the space's indexes to the atoms that may match one.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "credence/rules/logic/values.hpp"

namespace credence::logic {

struct Pattern {
  Term term;
  std::vector<AtomId> variables;  ///< their names, in the order of their numbers
};

/// Unlike a rule's terms, it keeps each number and list as it is spelled.
[[nodiscard]] Pattern read_pattern(const Values& values, AtomId atom);

/// The atoms that a term may stand for.
struct Lookup {
  const Term& term;
  std::span<const AtomId> registers;  ///< variables past its end have no value
  bool is_open = false;               ///< an unordered link that may have more members than the term names
  Tier deepest = Tier::Stated;
};

/// Visits every match in no fixed order. It follows only one known part of the term, so where the term has
/// several, or nested links, it also visits some atoms that are no match, and some twice.
void visit_candidates(const AtomSpace& space, const Lookup& lookup, const std::function<void(AtomId)>& visit);

/// Those of the same that `keeps` accepts, in content order.
[[nodiscard]] std::vector<AtomId> candidates(const AtomSpace& space, const Lookup& lookup,
                                             const std::function<bool(AtomId)>& keeps);

}  // namespace credence::logic
