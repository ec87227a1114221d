// A file in the Bayesian Interchange Format as it was written. Every word is a view of the text, and so knows
// its place.
#pragma once

#include <string_view>
#include <vector>

#include "parsing/parsing.hpp"

namespace credence::bif {

struct Declaration {
  std::string_view name;
  std::string_view stated_count;
  std::vector<std::string_view> states;
};

struct Entry {
  enum class Kind : std::uint8_t {
    Row,      ///< for one combination of the parents' states
    Default,  ///< for all that have no row
    Whole,    ///< all rows at once, with the variable's own state changing slowest
  };

  Kind kind = Kind::Row;
  std::string_view opening;
  std::vector<std::string_view> states;
  std::vector<double> numbers;
};

struct Distribution {
  std::vector<std::string_view> family;  ///< the variable, then its parents
  std::vector<Entry> entries;
};

struct Syntax {
  std::vector<Declaration> declarations;
  std::vector<Distribution> distributions;
  std::optional<StopReason> stopped;
};

/// Throws a Fault at the first error of syntax.
[[nodiscard]] Syntax parse_syntax(const Document& document);

}  // namespace credence::bif
