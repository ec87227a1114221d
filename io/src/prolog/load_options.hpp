// The options of the directive `load(FILE, [key(name), ...])`, which are the flags for reading a table.
#pragma once

#include "prolog/term_parser.hpp"

namespace credence::prolog {

/// `terms` are options or lists of them. They take the place of all that `outer` says of tables. Throws a
/// Fault.
[[nodiscard]] ReadOptions load_options(TermParser& parser, std::span<const Term> terms,
                                       const ReadOptions& outer);

}  // namespace credence::prolog
