// The sample in small parts, each laid out so that its strings pass through an automaton side by side.
#pragma once

#include <cstdint>
#include <vector>

#include "grammar/sample.hpp"

namespace credence::grammar {

/// It has a row for each symbol of each string, and for each string's end, which is the symbol `terminals`.
/// Rows lie in the order of their symbols, and then of their places.
struct StringBatch {
  static constexpr std::uint32_t no_row = ~std::uint32_t{0};

  struct Row {
    std::uint32_t next;  ///< in the same string
    float repeats;       ///< of its string
  };

  /// The rows with one symbol at one place.
  struct Run {
    std::uint32_t place;
    Symbol symbol;
    std::uint32_t first;
    std::uint32_t size;
  };

  std::vector<Row> rows;
  std::vector<Run> runs;                 ///< in the order of their places
  std::vector<std::uint32_t> first_row;  ///< by symbol, and one more
};

/// Deals the sorted strings out like cards, so that each batch of about `volume` rows is like the whole.
[[nodiscard]] std::vector<StringBatch> deal_batches(const Sample& sample, double volume);

}  // namespace credence::grammar
