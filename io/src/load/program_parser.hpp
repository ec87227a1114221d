// Reads ProbLog 2.
#pragma once

#include "formats/atomese_parser.hpp"

namespace credence {

/// Where the scope is for questions, each clause is one, with or without `?-`.
[[nodiscard]] Parsed parse_prolog(const Document& document, AtomeseScope& scope);

}  // namespace credence
