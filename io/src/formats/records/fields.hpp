// The fields of a statement in a table or in JSON Lines, and the names that people give them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "credence/atomspace/ids.hpp"

namespace credence {

/// A table without a header has the first six, in this order.
enum class Field : std::uint8_t {
  Head,
  Relation,
  Tail,
  Strength,
  Confidence,
  Source,
  Count,
  Link,
  Atom,
  Bins,
  Conclusion,
  CauseNumber,
  Negated,
  Time
};

inline constexpr std::size_t field_count = index_of(Field::Time) + 1;

/// The name that exports use.
[[nodiscard]] std::string_view name_of(Field field);
/// In lower case, without blanks and punctuation.
[[nodiscard]] std::string letters_and_digits(std::string_view name);
/// By any usual name, whatever its letter case, blanks and punctuation.
[[nodiscard]] std::optional<Field> field_named(std::string_view name);
/// The same, but also by an initial, or with a word such as "ID" after it.
[[nodiscard]] std::optional<Field> field_hinted_by(std::string_view name);
/// Whether it is a word that people head a column with.
[[nodiscard]] bool is_column_word(std::string_view name);
/// Whether only the answers of a run have a column or key of this name.
[[nodiscard]] bool marks_answers(std::string_view name);
/// The warning for a column or key that is no field.
[[nodiscard]] std::string unknown_field_warning(std::string_view kind, std::string_view name);

/// 0 for an empty cell.
[[nodiscard]] std::uint64_t digest_of_cell(std::uint64_t column, std::string_view text);

/// The text of each field; an absent one is empty.
struct Fields {
  std::array<std::string_view, field_count> texts{};
  /// The sum of `digest_of_cell` over the cells that are no field. They tell a new observation from a repeat.
  std::uint64_t others = 0;

  std::string_view& operator[](Field field) { return texts[index_of(field)]; }
  std::string_view operator[](Field field) const { return texts[index_of(field)]; }
};

}  // namespace credence
