// Reads the table of blocks in a .kb file, and checks that it is whole.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "storage/block_parser.hpp"
#include "storage/sqlite.hpp"

namespace credence {

[[nodiscard]] std::uint64_t row_digest(std::int64_t id, std::string_view carrier, std::string_view record);

struct CarriedBlocks {
  std::string carrier;
  std::vector<ParsedBlock> blocks;
};

/// The rows in order, joined while their carrier stays the same. Call it within a transaction. Throws an
/// Error without a position.
[[nodiscard]] std::vector<CarriedBlocks> read_block_rows(Connection& connection, BlockParser& parser);

}  // namespace credence
