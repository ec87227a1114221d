// A theory as Atomese, both ways. docs/formats.md describes the form.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "credence/theory/theory.hpp"

namespace credence::theory {

/// One Theory link, with a line for each clause.
void append_theory(std::string& out, const AtomSpace& space, const Facts& facts, const Theory& theory);

/// For people, such as `grandparent(x, y) <- parent(x, a), parent(a, y)`. It names the gauge only where the
/// theory has that body twice.
[[nodiscard]] std::string describe(const AtomSpace& space, const Facts& facts, const Theory& theory,
                                   const Clause& clause);

/// Is called for each theory, clause or rule that is left out, with the reason.
using Warn = std::function<void(AtomId, std::string)>;

/// The theories that a base states, with the facts that they are to read.
struct StatedTheories {
  Facts facts;
  std::vector<Theory> theories;  ///< at most one for each relation, or predicate of one argument
};

/// Empty where the base has no theory.
[[nodiscard]] std::optional<StatedTheories> read_theories(const AtomSpace& space, const Warn& warn);

/// The theories that `text` states, for the facts of another space.
[[nodiscard]] std::vector<Theory> read_theories(const AtomSpace& text, const AtomSpace& space,
                                                const Facts& facts, const Warn& warn);

/// A user's rule, or a clause of a theory, as a body that the search may try.
struct Candidate {
  Relation head;
  Entity predicate = no_entity;  ///< where the head has one argument
  Body body;
  AtomId atom;  ///< in the text
};

/// The rules and the clauses that `text` states, for the facts of another space, in the order of their
/// content.
[[nodiscard]] std::vector<Candidate> read_candidates(const AtomSpace& text, const AtomSpace& space,
                                                     const Facts& facts, const Warn& warn);

}  // namespace credence::theory
