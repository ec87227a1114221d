// The flags that would load a table which was refused.
#pragma once

#include <span>
#include <string>

#include "formats/records/misread_tables.hpp"

namespace credence {

/// A sentence to end the message, made from the first rows. Empty if there are none.
[[nodiscard]] std::string advice_on_flags(std::span<const SampleRow> rows, bool has_header);

}  // namespace credence
