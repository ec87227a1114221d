// What an export holds, in an order that depends on content alone.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "credence/atomspace/atom_space.hpp"
#include "credence/atomspace/export.hpp"

namespace credence {

struct Row {
  AtomId atom{};
  bool concluded = false;  ///< then only the value of the statement has a meaning
  Statement statement;
  std::span<const float> histogram;
};

/// Each statement once, by source and line; then, if wanted, each belief that differs from its evidence.
[[nodiscard]] std::vector<Row> list_rows(const AtomSpace& space, bool conclusions);

/// Prints rows in parallel, and hands the text to the sink in order.
void print_rows(std::span<const Row> rows, const std::function<void(std::string&, const Row&)>& print,
                const Sink& sink);

}  // namespace credence
