// The writers that one file of this folder holds and another calls.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "credence/report/answer_table.hpp"
#include "credence/report/output.hpp"
#include "output/records.hpp"

namespace credence {

void write_answer_table(const AnswerTable& table, const Output& output);
/// One JSON object, as `--format jsonl` prints it.
[[nodiscard]] std::string to_json(const Answer& answer);

/// An indented tree for each answer, then what is lacking for each question that has none.
void write_explanation_tree(const Explanation& explanation, const Output& output);
[[nodiscard]] std::string to_dot(const Explanation& explanation);

void add_decision_records(std::vector<Record>& records, std::span<const Decision> decisions,
                          Learned::Outcomes outcomes);
/// Among outcomes that exclude each other it lists every action; for questions of yes or no, only the best.
void write_decisions(std::span<const Decision> decisions, Learned::Outcomes outcomes, const Output& output);

}  // namespace credence
