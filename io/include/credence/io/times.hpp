// Dates, times and spans as people write them.
#pragma once

#include <string>
#include <string_view>

#include "credence/atomspace/ids.hpp"

namespace credence {

/// ISO 8601, another date whose order is beyond doubt, or a Unix time in seconds or milliseconds. Without a
/// zone it is in UTC. Gives `Time::none` for any other number, and for a time of day without a date. Throws
/// an Error without a position for all else.
[[nodiscard]] Time parse_time_if_dated(std::string_view text);
/// For a setting: it must be a time, which may be "now".
[[nodiscard]] Time parse_time(std::string_view text);

/// Whether it lies in the years 1 to 9999.
[[nodiscard]] bool is_in_calendar(Time time);

/// In ISO 8601, and as a bare date at midnight.
void append_time(std::string& out, Time time);

/// A positive number with its unit, such as "365d", in the unit of `Time`. Throws a usage error.
[[nodiscard]] double parse_span(std::string_view text);

}  // namespace credence
