// The order of a join's steps, chosen from the sizes of its tables.
#pragma once

#include "grounding/join.hpp"

namespace credence::grounding {

/// Some consecutive rows of a table.
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  [[nodiscard]] std::uint32_t size() const { return end - begin; }
};

struct Operation {
  /// A column and the register that goes with it.
  using Pairs = std::vector<std::pair<std::uint32_t, logic::VariableId>>;

  const Step* step;
  std::size_t place;  ///< of the step, and so of its range
  Columns key;        ///< the columns whose values are known; empty for a scan of the whole range
  Pairs binds;
  Pairs checks;
  std::vector<logic::VariableId> unbound;  ///< the variables that a match or a built-in binds
  std::size_t known_side = 0;              ///< of a match
  const Index* index = nullptr;            ///< null where the table finds the key itself
};

/// All arguments of scans are variables. `is_bound` marks those that hold constants. A range that does not
/// begin at 0 is scanned first.
[[nodiscard]] std::vector<Operation> plan_join(std::span<const Step> steps, std::span<const Range> ranges,
                                               std::vector<bool> is_bound);

}  // namespace credence::grounding
