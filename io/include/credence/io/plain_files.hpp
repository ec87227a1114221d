// Files that hold no atoms, such as the inputs of the learners. As anywhere, "-" is standard input and gzip
// is unpacked.
#pragma once

#include <string>
#include <vector>

#include "credence/atomspace/error.hpp"

namespace credence {

/// As they are, but that marked UTF-16 becomes UTF-8.
[[nodiscard]] std::string read_plain_bytes(const std::string& path);

/// In UTF-8, without their line ends. Empty lines count.
[[nodiscard]] std::vector<std::string> read_plain_lines(const std::string& path);

struct PlainTable {
  struct Row {
    std::vector<std::string> cells;  ///< up to the last that is not empty
    Position position;
  };

  char separator = '\t';
  std::vector<Row> rows;  ///< those that hold anything
};

/// For a small TSV or CSV file.
[[nodiscard]] PlainTable read_plain_table(const std::string& path);

}  // namespace credence
