// The atom that holds one variable of a Bayesian network, and the checks that all its readers share.
//
//   (ConditionalTable (Predicate "HR") (List (Concept "LOW") (Concept "HIGH"))
//                     (List (Predicate "PARENT") …) (List (Number "0.9 0.1 0.2 0.8 …") …))
//
// The Numbers, read in turn, give a row for each combination of the parents' states, of which the last
// changes fastest.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "credence/atomspace/error.hpp"
#include "credence/atomspace/lists.hpp"

namespace credence {

inline constexpr std::string_view conditional_table_type = "ConditionalTable";

/// What is wrong with a row, as in "sums to 0.9, not 1". It is empty for probabilities that may have summed
/// to 1 before they were rounded.
[[nodiscard]] std::string fault_in_row(std::span<const double> row);

/// The variables in an order that puts each after its parents. Where there is none, it throws what `refusal`
/// makes of a variable on a loop.
[[nodiscard]] std::vector<std::uint32_t> parents_first(const Lists& parents,
                                                       const std::function<Error(std::uint32_t)>& refusal);

}  // namespace credence
