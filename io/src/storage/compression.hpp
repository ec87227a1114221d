// One record as one zstd frame, with its size and checksum. Faults throw an Error without a position.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "text/input.hpp"

struct ZSTD_DCtx_s;

namespace credence {

/// A record that packs better than readers allow is padded, so that no base is ever refused as a bomb.
void compress(std::string& record);
[[nodiscard]] std::size_t unpacked_size(std::string_view frame);

class Decompressor {
 public:
  Decompressor();
  /// Valid until the next call.
  [[nodiscard]] std::string_view unpack(std::string_view frame);

 private:
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
  Buffer buffer_;
};

}  // namespace credence
