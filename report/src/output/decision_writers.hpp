// Decisions, as the learners and `ask` both write them.
#pragma once

#include <span>
#include <vector>

#include "credence/induction/learned.hpp"
#include "output/records.hpp"

namespace credence {

void add_decision_records(std::vector<Record>& records, std::span<const Decision> decisions,
                          Learned::Outcomes outcomes);
/// Among rivals it lists every action; for questions of yes or no, only the best for each.
void write_decisions(std::span<const Decision> decisions, Learned::Outcomes outcomes, const Output& output);

}  // namespace credence
