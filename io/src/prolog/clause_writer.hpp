// Writes atoms and statements as ProbLog.
#pragma once

#include <span>
#include <string>

#include "credence/atomspace/atom_space.hpp"

namespace credence::prolog {

/// A rule, a directive or a fact, with its full stop.
void append_clause(std::string& out, const AtomSpace& space, AtomId atom);

/// The same with its probability or truth value. It reads back as just this statement, but for the number of
/// a cause.
void append_statement(std::string& out, const AtomSpace& space, AtomId atom, const Statement& statement,
                      std::span<const float> histogram);

}  // namespace credence::prolog
