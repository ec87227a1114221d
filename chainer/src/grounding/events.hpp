// What a join writes in an event column, and how it records a derivation.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "credence/rules/logic/rule_set.hpp"
#include "grounding/table.hpp"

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

/// What a derivation needs of a premise: one of the first four kinds of goal.
using Sign = logic::Goal::Kind;

/// What many derivations have in common.
struct Recipe {
  enum class Origin : std::uint8_t {
    Rule,
    Fact,      ///< its one premise is the atom's own evidence
    Estimate,  ///< its one premise is the atom, which PLN concludes
  };

  Origin origin = Origin::Rule;
  const logic::Rule* rule = nullptr;  ///< null for a step of the grounder's own, which is sure
  std::vector<Sign> signs;
  bool has_key = false;  ///< a derivation names its instance of the rule
  std::uint32_t chances = 0;

  [[nodiscard]] std::size_t words() const { return signs.size() + (has_key ? 2 : 0) + chances; }
};

/// A view of one derivation: its premises, then the two halves of its key, then its chances.
class Record {
 public:
  Record(const Recipe& recipe, const Word* words) : recipe_(&recipe), words_(words) {}

  [[nodiscard]] const Recipe& recipe() const { return *recipe_; }
  [[nodiscard]] const logic::Rule* rule() const { return recipe_->rule; }
  [[nodiscard]] std::span<const Word> premises() const { return {words_, recipe_->signs.size()}; }
  [[nodiscard]] std::uint64_t key() const {
    const Word* halves = words_ + recipe_->signs.size();
    return recipe_->has_key ? std::uint64_t{index_of(halves[0])} << 32U | index_of(halves[1]) : 0;
  }
  [[nodiscard]] std::span<const Word> chances() const {
    return {words_ + recipe_->words() - recipe_->chances, recipe_->chances};
  }

 private:
  const Recipe* recipe_;
  const Word* words_;
};

}  // namespace credence::grounding
