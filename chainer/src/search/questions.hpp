// From a question to a goal of PLN's, and from what was found back to answers.
#pragma once

#include <vector>

#include "credence/rules/logic/pattern.hpp"
#include "search/search.hpp"

namespace credence {

class PlnQuestion {
 public:
  PlnQuestion(Search& search, AtomId atom, Grade up_to = Grade::Asked);

  [[nodiscard]] const std::vector<AtomId>& variables() const { return pattern_.variables; }
  /// Those that are known so far.
  [[nodiscard]] std::vector<Match> matches() const;

 private:
  /// Calls `visit(values)` for each way in which each of the atoms matches, unless the budget ends first.
  template <class Visit>
  void match_each(std::span<const AtomId> atoms, const Visit& visit) const;

  Search* search_;
  logic::Pattern pattern_;
  Grade up_to_;
  const Goals* goals_;
};

}  // namespace credence
