// A theory as Atomese, both ways. docs/learning-rules.md describes the form.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "credence/rules/theory/theory.hpp"

namespace credence::theory {

/// One Theory link, with a line for each clause.
void append_theory(std::string& out, const AtomSpace& space, const Facts& facts, const Theory& theory);

/// For people, such as `grandparent(x, y) <- parent(x, a), parent(a, y)`. It names the gauge only where the
/// theory has that body twice.
[[nodiscard]] std::string describe(const AtomSpace& space, const Facts& facts, const Theory& theory,
                                   const Clause& clause);

/// The theories that a base states, with the facts that they are to read.
struct StatedTheories {
  Facts facts;
  std::vector<Theory> theories;  ///< at most one for each relation
};

/// Empty where the base has no theory. `warn` hears of each theory or clause that is left out as malformed.
[[nodiscard]] std::optional<StatedTheories> read_theories(
    const AtomSpace& space, const std::function<void(AtomId, std::string)>& warn);

}  // namespace credence::theory
