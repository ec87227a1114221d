// One writer of answers for each format.
#pragma once

#include <string>

#include "credence/report/answer_table.hpp"
#include "credence/report/output.hpp"

namespace credence {

void write_answer_table(const AnswerTable& table, const Output& output);

/// One JSON object, as `--format jsonl` prints it.
[[nodiscard]] std::string to_json(const Answer& answer);

}  // namespace credence
