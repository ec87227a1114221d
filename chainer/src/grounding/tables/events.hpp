// What a join writes in an event column. An event is something that holds in some worlds.
#pragma once

#include <cstdint>
#include <optional>

#include "grounding/tables/table.hpp"

namespace credence::grounding {

// An event is one of these two, the number of a derived row, or a stated atom with the top bit set.
inline constexpr Word never_event{0};
inline constexpr Word always_event{1};
inline constexpr std::uint32_t stated_bit = 1U << 31U;

[[nodiscard]] constexpr Word stated_event(AtomId atom) {
  return Word{static_cast<std::uint32_t>(atom) | stated_bit};
}
[[nodiscard]] constexpr bool is_stated(Word event) {
  return (static_cast<std::uint32_t>(event) & stated_bit) != 0;
}
[[nodiscard]] constexpr AtomId stated_atom(Word event) {
  return AtomId{static_cast<std::uint32_t>(event) & ~stated_bit};
}

/// The event of the row with that key, if a table that a run fills has one.
[[nodiscard]] inline std::optional<Word> event_in(const Table& table, const Word* key) {
  const std::uint32_t row = table.find(key);
  if (row == no_row) return std::nullopt;
  return table.has_events() ? table.row(row)[table.arity()] : always_event;
}

}  // namespace credence::grounding
