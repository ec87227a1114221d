// Unpacks the blocks of credence.proto into batches, trusting nothing in them.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "load/parsing.hpp"
#include "text/input.hpp"

namespace credence {

/// Gives the serialised Record that stored bytes stand for, which it may put in `buffer`.
using Unpack = std::function<std::string_view(std::string_view stored, Buffer& buffer)>;

/// Decodes in parallel. Throws an Error without a position.
[[nodiscard]] Parsed decode_blocks(std::span<const std::string_view> blocks, const RunControl& control,
                                   const Unpack& unpack = {});

}  // namespace credence
