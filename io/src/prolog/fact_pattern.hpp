// A fact with holes, which the cells of each row fill.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace credence {

/// Tables state labels under this name.
inline constexpr std::string_view label_relation = "rdfs:label";

struct FactPattern {
  enum class Kind : std::uint8_t {
    Word,      ///< as typed, before it is known whether it names a column
    Quoted,    ///< the same, but it need not name one
    Name,      ///< the same in every row
    Cell,      ///< the cell of `column`
    Relation,  ///< the first part names a relation, and the others are its arguments
    Link,
  };

  /// The column "$0".
  static constexpr std::size_t row_name = std::numeric_limits<std::size_t>::max();
  /// A key that this object of JSON Lines lacks.
  static constexpr std::size_t absent = row_name - 1;

  static FactPattern name(std::string_view text) { return {.kind = Kind::Name, .text = std::string(text)}; }
  static FactPattern cell(std::size_t column) { return {.kind = Kind::Cell, .column = column}; }
  static FactPattern relation(std::vector<FactPattern> parts) {
    return {.kind = Kind::Relation, .parts = std::move(parts)};
  }

  /// Calls `visit` with the pattern and all that is within it.
  template <class Visit>
  void walk(const Visit& visit) const {
    visit(*this);
    for (const FactPattern& part : parts) part.walk(visit);
  }

  Kind kind = Kind::Name;
  std::string text;
  std::string type;  ///< of a Link, or of a node that is no Concept
  std::size_t column = 0;
  std::vector<FactPattern> parts;
};

/// The facts of a text in the short form, which commas set apart. Throws a usage error.
[[nodiscard]] std::vector<FactPattern> parse_fact_patterns(std::string_view text);

}  // namespace credence
