// The learned theories of a base, ready to be asked.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "credence/rules/logic/term.hpp"
#include "credence/theory/forecast.hpp"
#include "credence/theory/theory_text.hpp"

namespace credence {

/// What a goal wants of one theory.
struct TheoryGoal {
  const theory::Theory* theory;
  std::array<theory::Entity, 2> ends;  ///< `no_entity` for any
};

/// Read-only once it is made, so any threads may use it.
class Theories {
 public:
  Theories(const AtomSpace& space, theory::StatedTheories stated);

  [[nodiscard]] std::span<const theory::Theory> all() const { return stated_.theories; }
  [[nodiscard]] const theory::Facts& facts() const { return stated_.facts; }
  [[nodiscard]] const theory::FactGraph& graph() const { return graph_; }

  /// One for each theory that may conclude a match of the pattern.
  [[nodiscard]] std::vector<TheoryGoal> goals_of(const logic::Term& pattern) const;
  [[nodiscard]] bool concludes(Type type) const { return types_.contains(type); }

  /// One over the count of what a forecast rests on: the theory, and the least known fact of its main ground.
  [[nodiscard]] double doubt_of(const theory::Theory& theory, const theory::Forecast& forecast) const;

 private:
  const AtomSpace& space_;
  theory::StatedTheories stated_;
  theory::FactGraph graph_;
  std::multimap<theory::Relation, const theory::Theory*> by_head_;
  std::set<Type> types_;  ///< of the heads
};

}  // namespace credence
