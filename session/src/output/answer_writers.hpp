// One writer of answers for each format.
#pragma once

#include <string>

#include "answer_table.hpp"
#include "credence/session/output.hpp"

namespace credence {

void write_answer_table(const AnswerTable& table, const Output& output);

/// One JSON object, as `--format jsonl` prints it.
[[nodiscard]] std::string to_json(const Answer& answer);

}  // namespace credence
