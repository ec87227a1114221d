// What stands before `::`: a probability, which may be a constant expression, or a truth value.
#pragma once

#include <optional>

#include "formats/written_value.hpp"
#include "prolog/term_parser.hpp"

namespace credence::prolog {

/// The value of a number, or of numbers joined by `+ - * / **`. Any other term is for the grounder.
[[nodiscard]] std::optional<double> constant_of(TermParser& parser, const Term& term);

/// The same, but it refuses a value outside [0, 1], and the annotations of ProbLog's other tasks.
[[nodiscard]] std::optional<double> constant_probability(TermParser& parser, const Term& annotation);

/// For `beta(A, B)` and the truth values of Atomese, such as `stv(S, C)`, if their numbers are constant.
[[nodiscard]] std::optional<WrittenValue> constant_truth_value(TermParser& parser, const Term& annotation,
                                                               double k);

}  // namespace credence::prolog
