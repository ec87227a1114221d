// From a question to a goal of PLN's, and from its table back to answers.
#pragma once

#include <vector>

#include "search/backward.hpp"

namespace credence {

class PlnQuestion {
 public:
  /// Throws a limit error if the atom has too many variables.
  PlnQuestion(BackwardSearch& search, AtomId atom);

  [[nodiscard]] const std::vector<AtomId>& variables() const { return variables_; }
  /// Once the search has finished.
  [[nodiscard]] std::vector<Match> matches() const;

 private:
  BackwardSearch* search_;
  Pattern pattern_;
  std::vector<AtomId> variables_;
  TableId table_;
};

}  // namespace credence
