// Knows the slips that ProbLog would read as something else, or refuse with a message that does not help.
#pragma once

#include <string_view>

#include "prolog/term_parser.hpp"

namespace credence::prolog {

/// Throws a Fault for a clause at `start` that opens with `# ` or with a percentage.
void refuse_foreign_opening(std::string_view text, std::size_t start);

/// Refuses `0.3:a`, and warns of a directive without its `:-` and of a name with a hyphen.
void check_for_slips(TermParser& parser, const Term& head, std::string_view text, Piece& piece);

}  // namespace credence::prolog
