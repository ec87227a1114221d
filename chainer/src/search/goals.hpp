// The goals that a search has, as the magic sets of Bancilhon, Maier, Sagiv and Ullman: one table for each
// shape of goal and grade, whose rows are the known parts of the goals. `(Inheritance cat $x)` is the row
// `cat` of the shape `(Inheritance slot free)`.
#pragma once

#include <map>
#include <unordered_set>
#include <vector>

#include "grounding/joins/database.hpp"
#include "grounding/magic/shapes.hpp"

namespace credence {

/// An atom with slots and free variables for parts, numbered as in grounding/shapes.hpp. No variable repeats.
struct GoalShape {
  logic::Term term;
  bool is_open = false;  ///< as in Need
  std::uint32_t slots = 0;
  std::uint32_t frees = 0;

  /// Whether it names no term.
  [[nodiscard]] bool is_wide() const { return slots == 0; }
  /// The values of the variables of `term` for one goal.
  void fill(std::span<const AtomId> row, std::vector<AtomId>& registers) const;
  /// That goal as a term.
  [[nodiscard]] logic::Term goal(std::span<const AtomId> row) const;

  friend bool operator<(const GoalShape& first, const GoalShape& second) {
    return first.is_open != second.is_open ? second.is_open : first.term < second.term;
  }
};

struct ShapedGoal {
  GoalShape shape;
  logic::Terms slots;
};

/// What a pattern asks for, once the variables that are marked have values. Without `builds`, a link inside
/// it is left free.
[[nodiscard]] ShapedGoal shape_goal(const AtomSpace& space, const logic::Term& pattern,
                                    const std::vector<bool>& is_bound, bool is_open = false,
                                    bool builds = true);

/// The ways in which a term may be an answer to goals of that shape. Each gives the term's part for each
/// slot, or the constant `none` where the two do not line up.
[[nodiscard]] std::vector<logic::Terms> align(const AtomSpace& space, const logic::Term& term,
                                              const GoalShape& shape);

struct Goals {
  /// Goals that may subsume these, and which of these slots fill theirs.
  struct Wider {
    const Goals* goals;
    std::vector<std::uint32_t> slots;
  };

  GoalShape shape;
  Grade up_to;
  /// Under a limit of depth, a last column holds the rule applications that an answer may take.
  grounding::DerivedTable& rows;
  std::vector<Wider> wider;
  Goals* shared = nullptr;           ///< of questions: the same goals, less what is built for a question
  std::unordered_set<AtomId> built;  ///< the atoms that were built for these goals alone
};

class GoalTables {
 public:
  GoalTables(grounding::Database& database, std::optional<std::uint32_t> depth_limit)
      : database_(database), depth_limit_(depth_limit) {}

  [[nodiscard]] Goals& of(const GoalShape& shape, Grade up_to);
  /// Whether a goal that names no term has all the answers that these could have.
  [[nodiscard]] bool are_subsumed(const Goals& goals);
  /// Adds a goal, unless it is there or a wider one subsumes it. Returns whether it did.
  bool add(Goals& goals, std::span<const AtomId> row, std::uint32_t depth);

 private:
  void compare(Goals& narrow, const Goals& wide) const;
  [[nodiscard]] bool subsumes(const Goals::Wider& wider, std::span<const AtomId> row);

  grounding::Database& database_;
  std::optional<std::uint32_t> depth_limit_;
  std::map<std::pair<GoalShape, Grade>, Goals> goals_;
  std::vector<AtomId> key_;  ///< scratch
};

/// Adds the row unless the table has it. Returns whether it did.
inline bool add_row(grounding::Database& database, grounding::DerivedTable& rows,
                    std::span<const AtomId> row) {
  if (rows.table.find(row.data()) != grounding::Table::no_row) return false;
  rows.table.add(row.data(), {});
  database.count_rows(rows);
  return true;
}

}  // namespace credence
