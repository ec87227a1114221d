// A list of whole numbers as a sequence whose symbols are those numbers.
#pragma once

#include <optional>
#include <string_view>

#include "credence/induction/learned.hpp"
#include "sequence/families.hpp"
#include "sequence/recurrences.hpp"

namespace credence::sequence {

/// Empty unless the text holds just whole numbers, with blanks, commas or semicolons between them.
[[nodiscard]] Numbers numbers_of(std::string_view text);

/// Mixes the models of the terms and those of the steps between them. It predicts the numbers that some model
/// favours, and the `candidates`. None if the numbers follow no rule and are too varied to serve as symbols.
[[nodiscard]] std::optional<Learned> learn_numbers(const Numbers& terms, std::span<const Number> candidates,
                                                   const RunControl& control);

}  // namespace credence::sequence
