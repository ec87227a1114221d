// What an export holds, in an order that depends on content alone.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/io/export.hpp"

namespace credence {

struct ExportRow {
  AtomId atom{};
  bool concluded = false;  ///< then only the value of the statement has a meaning
  Statement statement;
  std::span<const float> histogram;
};

/// Each statement once, by source and line.
[[nodiscard]] std::vector<ExportRow> list_statements(const AtomSpace& space);
/// Each belief that differs from its evidence.
[[nodiscard]] std::vector<ExportRow> list_conclusions(const AtomSpace& space);

/// Prints rows in parallel, and hands the text to the sink in order.
void print_rows(std::span<const ExportRow> rows,
                const std::function<void(std::string&, const ExportRow&)>& print, const Sink& sink);

}  // namespace credence
