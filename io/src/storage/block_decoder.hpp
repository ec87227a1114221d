// Unpacks the blocks of credence.proto into batches, trusting nothing in them.
#pragma once

#include <span>

#include "parsing/parsing.hpp"
#include "storage/block_parser.hpp"

namespace credence {

/// Decodes in parallel. Throws an Error without a position.
[[nodiscard]] Parsed decode_blocks(std::span<const ParsedBlock> blocks, const RunControl& control);

}  // namespace credence
