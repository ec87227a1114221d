// Small results as JSON objects, from which JSON Lines, TSV and CSV are written.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>

#include "credence/report/output.hpp"

namespace credence {

using Record = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8, as a file's name may hold, become replacement characters.
[[nodiscard]] std::string dump(const Record& record);

/// Null where there is none.
[[nodiscard]] Record record_of(const std::optional<Belief>& belief);
[[nodiscard]] Record record_of(const Fact& fact);
[[nodiscard]] Record record_of(const Model& model);

/// A line for each record. In a table, each key that occurs is a column, and a nested value stays JSON.
void write_records(std::span<const Record> records, const Output& output);

}  // namespace credence
