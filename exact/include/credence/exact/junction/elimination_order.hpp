// The order in which to eliminate variables, which decides the size of every table of a junction tree.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "credence/atomspace/lists.hpp"
#include "credence/atomspace/run_control.hpp"

namespace credence::junction {

using Order = std::vector<std::uint32_t>;

/// An order under which all tables together hold at most `most_entries`, if one is found before a stop.
/// `sizes` are the variables' numbers of values, and `scopes` lists the variables of each factor.
[[nodiscard]] std::optional<Order> find_order(std::span<const std::uint32_t> sizes, const Lists& scopes,
                                              double most_entries, const RunControl& control);

/// An order of as many variables as keep each message within `most_message_entries`. Those left out are a
/// cutset, whose values must be given. Other seeds leave out others.
[[nodiscard]] Order order_beside_cutset(std::span<const std::uint32_t> sizes, const Lists& scopes,
                                        double most_message_entries, std::uint64_t seed);

}  // namespace credence::junction
