// The relations that PLN's clauses join: a table for each type of link and grade, and one of any atoms for
// each grade. Stated atoms enter a table when a goal asks for them, so a question reads only what lies around
// it. Conclusions enter once they are well enough known, so no join has to look at a value.
#pragma once

#include <map>
#include <vector>

#include "grounding/joins/join.hpp"
#include "search/goals.hpp"
#include "state/search_state.hpp"

namespace credence {

/// A row is the parts of a link, and its event is the link. Where the parts do not tell the atom, it is a
/// column too. Under a limit of depth the last column is the atom's depth, so one that gets shallower is
/// joined again.
struct KnownTable {
  Type type;  ///< none for any atom
  std::size_t arity;
  Need need;
  grounding::DerivedTable& rows;
  bool has_stated = false;
  bool is_whole = false;  ///< it has all of its stated atoms
  std::size_t seen = 0;   ///< of the conclusions

  [[nodiscard]] bool has_atom_column() const { return type == Type::none || need.is_open; }
};

/// The goals of one shape that have filled a table with their stated atoms.
struct Fetches {
  KnownTable& known;
  GoalShape shape;
  grounding::DerivedTable& done;
};

/// For a condition on a stated link whose parts all have values: the step that looks it up in the space,
/// which costs less than a goal and a row.
[[nodiscard]] grounding::Step look_up_stated(const Condition& condition);

class KnownAtoms {
 public:
  explicit KnownAtoms(SearchState& state);

  [[nodiscard]] KnownTable& table_for(const Condition& condition);
  [[nodiscard]] Fetches& fetches(KnownTable& known, const GoalShape& shape);

  /// Adds the stated atoms that the goal asks for.
  void fetch(Fetches& fetches, std::span<const AtomId> row);
  void fetch_all(KnownTable& known);

  /// Notes an atom that now serves at that grade. It is in the tables after the next `update`.
  void add(AtomId atom, Grade grade, std::uint32_t depth, std::optional<Grade> earlier = {}) {
    conclusions_.push_back({atom, depth, space_.type(atom), grade, earlier});
  }
  /// Returns whether that gave any table a row.
  bool update();

 private:
  struct Conclusion {
    AtomId atom;
    std::uint32_t depth;
    Type type;
    Grade grade;
    std::optional<Grade> earlier;  ///< at which it was noted before
  };

  void add_stated(KnownTable& known, const logic::Term& term);
  void add_rows(KnownTable& known, AtomId atom, std::uint32_t depth, bool is_new);
  void add_selections(KnownTable& known, AtomId atom, std::uint32_t depth, bool is_new,
                      std::span<AtomId> members);

  const SearchState& state_;
  const AtomSpace& space_;
  grounding::Database& database_;
  bool counts_depth_;
  std::map<std::tuple<Type, std::size_t, Need>, KnownTable> tables_;
  std::map<std::pair<const KnownTable*, GoalShape>, Fetches> fetches_;
  std::vector<Conclusion> conclusions_;
  std::vector<AtomId> registers_;  ///< these three are scratch
  std::vector<AtomId> members_;
  std::vector<AtomId> row_;
};

}  // namespace credence
