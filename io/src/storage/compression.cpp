// The calls to zstd.
#include "storage/compression.hpp"

#include <zstd.h>

#include <memory>

#include "credence/atomspace/limits.hpp"
#include "storage/header.hpp"

namespace credence {
namespace {

/// A skippable frame (RFC 8878, 3.1.2), which every decoder passes over.
void append_padding(std::string& out, std::uint32_t size) {
  for (const std::uint32_t word : {std::uint32_t{ZSTD_MAGIC_SKIPPABLE_START}, size}) {
    for (unsigned shift = 0; shift < 32; shift += 8) out += static_cast<char>(word >> shift);
  }
  out.append(size, '\0');
}

}  // namespace

void compress(std::string& record) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  Buffer frame;
  const std::span<char> room = frame.room(ZSTD_compressBound(record.size()));
  const std::size_t size =
      ZSTD_compress2(context.get(), room.data(), room.size(), record.data(), record.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();  // with room for the bound, nothing else can fail
  const std::size_t least_size = record.size() / limits::unpacked_ratio + 1;
  record = std::string(room.data(), size);
  if (size < least_size) append_padding(record, static_cast<std::uint32_t>(least_size - size));
}

std::size_t unpacked_size(std::string_view frame) {
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN)
    refuse_damaged("a record is no zstd frame");
  check_unpacked_size(frame.size(), size, {});
  return size;
}

Decompressor::Decompressor() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!context_) throw std::bad_alloc();
}

std::string_view Decompressor::unpack(std::string_view frame) {
  const std::size_t size = unpacked_size(frame);
  char* bytes = buffer_.room(size).data();
  if (ZSTD_decompressDCtx(context_.get(), bytes, size, frame.data(), frame.size()) != size)
    refuse_damaged("a checksum is wrong");
  return {bytes, size};
}

}  // namespace credence
