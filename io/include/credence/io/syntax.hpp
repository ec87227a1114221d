// Tells apart the three ways in which a question or a statement can be typed.
#pragma once

#include <cstdint>
#include <string_view>

namespace credence {

enum class Syntax : std::uint8_t {
  Atomese,    ///< opens with a parenthesis or with a comment of Scheme
  Clauses,    ///< ProbLog, which ends in a full stop
  ShortForm,  ///< any other text: one atom, as tables print it
};

[[nodiscard]] Syntax syntax_of(std::string_view text);

/// Whether the text stops inside an expression, a clause, a string or a block comment, so that a shell should
/// read on.
[[nodiscard]] bool is_unfinished(std::string_view text);

}  // namespace credence
