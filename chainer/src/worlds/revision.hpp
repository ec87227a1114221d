// A statement is evidence about a fact's probability, so it is revised with what the rules give.
//
// The rules give a range: from the probability that they support the fact to the probability that they do not
// prevent it. A statement outside that range moves towards it, by the rules' share of the two counts, and
// stays within what strict rules leave. The fact is then made to lie between two nested events, with one coin
// to bring it to the revised strength, so that it still depends on its reasons.
#pragma once

#include <array>

#include "worlds/builder.hpp"

namespace credence::assembly {

struct Revision {
  AtomId atom;
  TruthValue statement;
  Literal supported;
  Literal unprevented;
  /// Each lies within the next. The fact holds in the first, and in each other with its coin.
  std::array<Literal, 4> events;
  std::array<StrengthId, 3> coins;
  bool has_base_rate = false;  ///< the rules then give one probability, and not a range
  /// The second event is the statement's own coin, and the first and third are what the rules make of that.
  bool is_in_loop = false;
};

/// Sets the strengths of its coins, notes any surprise or conflict, and returns the revised value. All
/// revisions that its events rest on must have been made.
TruthValue revise_statement(const Revision& revision, Worlds& worlds, const AtomSpace& space,
                            const Marginals& marginals);

/// Notes a conflict if certain rules both prove and prevent the atom in most worlds.
void check_strict_rules(AtomId atom, Literal both, Worlds& worlds, const AtomSpace& space,
                        const Marginals& marginals);

}  // namespace credence::assembly
