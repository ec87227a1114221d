// One record as one zstd frame, with its size and checksum. Faults throw an Error without a position.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "text/input.hpp"

namespace credence {

void compress(std::string& record);
[[nodiscard]] std::size_t unpacked_size(std::string_view frame);
/// The result lies in `buffer`, in place of any earlier one.
std::string_view decompress(std::string_view frame, Buffer& buffer);

}  // namespace credence
