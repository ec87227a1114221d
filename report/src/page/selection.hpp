// Chooses the answers that a page has room for. The values of a choice stay together, and each relation gets
// an equal share, so that a large one does not crowd out the rest.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "credence/report/answer_table.hpp"
#include "reasons/instances.hpp"

namespace credence {

/// One answer, or the answers to one question that are values of one choice.
struct AnswerSet {
  std::vector<AnswerRow> rows;  ///< the strongest first
  std::size_t total = 0;        ///< with those that there was no room for
  std::size_t query = 0;
  std::size_t relation = 0;            ///< a place in `Selection::relations`
  std::vector<std::uint32_t> choices;  ///< as `Instances::choices_of` gives them
  std::size_t place = 0;               ///< of its first row, among all answers
  double information = 0;              ///< of its most informative row
};

struct Selection {
  /// A predicate, a type of link, or all the variables of Bayesian networks.
  struct Relation {
    std::string name;
    std::size_t answers = 0;
  };

  std::vector<AnswerSet> sets;      ///< by turns from each relation, the most informative first
  std::vector<Relation> relations;  ///< in the order of their first answers
};

[[nodiscard]] Selection select_answers(const AnswerTable& table, const Instances& instances);

}  // namespace credence
