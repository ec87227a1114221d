// How a join goes through its steps: their order, and how each reaches its rows.
#pragma once

#include <deque>

#include "grounding/joins/flat_rule.hpp"

namespace credence::grounding {

/// Some consecutive rows of a table.
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  [[nodiscard]] std::uint32_t size() const { return end - begin; }
};

struct Operation {
  enum class Kind : std::uint8_t {
    // These bind nothing but an event, and pass a match on or drop it.
    Differ,   ///< two registers are not equal
    Present,  ///< the table's set has the row
    Missing,  ///< the reverse, or with an event, either
    // These may go on many times.
    Rows,   ///< each row of the range
    Group,  ///< each row that an index gives
    Once,   ///< all results are known, so the loops within need only one match
    Other,  ///< a match of terms, a built-in, or an absence from a stated table
  };
  /// A place in a row or an entry, and the register that goes with it.
  using Pairs = std::vector<std::pair<std::uint32_t, logic::VariableId>>;

  Kind kind = Kind::Other;
  const Operation* next = nullptr;  ///< null for the last
  std::vector<logic::VariableId> key_registers;
  Pairs binds;
  Pairs checks;
  const Index* index = nullptr;
  const RowSet* set = nullptr;
  std::size_t stride = 0;  ///< of the index
  /// A large index that the next loop will read, and where its key lies in each row of this one.
  const Index* next_index = nullptr;
  std::uint32_t next_key = 0;
  Range range;
  bool is_whole = true;  ///< the range is all of the table
  /// Other scans that could come at this point. The one with the fewest rows for the match at hand is taken.
  std::vector<const Operation*> alternatives;

  const Step* step = nullptr;
  std::size_t place = 0;                   ///< of the step
  Columns key;                             ///< the columns whose values are known
  std::vector<logic::VariableId> unbound;  ///< the variables that a match or a built-in binds
  std::size_t known_side = 0;              ///< of a match
};

class JoinPlan {
 public:
  /// A range that does not begin at 0 is scanned first.
  JoinPlan(const FlatRule& rule, std::span<const Range> ranges);

  /// Readies the operations for these ranges, and returns the first.
  const Operation* prepare(std::span<const Range> ranges);
  /// Whether it finds each combination of rows within its ranges once. A set that is not numbered cannot
  /// tell old rows from new ones.
  [[nodiscard]] bool keeps_to_ranges() const { return keeps_to_ranges_; }

 private:
  std::deque<Operation> operations_;
  const Operation* first_ = nullptr;
  bool keeps_to_ranges_ = true;
};

}  // namespace credence::grounding
